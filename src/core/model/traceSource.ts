import type { Json } from '../json/value';
import type { Activity } from './calls';

/** All that the core knows of a source of unsigned traces. Its facts are plain data, since they cross threads. */
export interface TraceSource<Fact = unknown> {
  id: string;
  /** Member names. Each of its JSON exports has one. */
  markers: readonly string[];
  read?(record: Json): Fact[] | undefined;
  /** For exports that are not JSON. `detect` is given the start of a file. */
  stream?: { detect(head: string): boolean; read(text: string): { fact: Fact; offset: number }[] };
  /** Text that the user selected. */
  readPasted?(text: string): Fact[];
  join<Origin>(facts: { fact: Fact; origin: Origin }[]): Activity<Origin>[];
}
