import type { Json } from '../json/value';
import type { Activity } from './calls';
import type { Printed } from './printed';

/** All that the core knows of a source of unsigned traces. Its facts are plain data, since they cross threads. */
export interface TraceSource<Fact = unknown> {
  id: string;
  /** Member names. Each of its JSON exports has one. */
  markers: readonly string[];
  read?(record: Json): Fact[] | undefined;
  /** For exports that are not JSON. `detect` is given the start of a file. */
  stream?: { detect(head: string): boolean; read(text: string): { fact: Fact; offset: number }[] };
  /** Its messages about stopped calls, anywhere in a program's output. Add their fixed words to denialCue.ts. */
  readPrinted?(text: string): Printed<Fact>[];
  join<Origin>(facts: { fact: Fact; origin: Origin }[]): Activity<Origin>[];
}
