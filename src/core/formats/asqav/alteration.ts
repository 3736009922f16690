import { decodeBase64, decodeUtf8 } from '../../bytes';
import { ASQAV, writeJson } from '../../json/canonical';
import { tryParseJson } from '../../json/parse';
import { isObject, type Json, type JsonPath } from '../../json/value';
import { visible } from '../../text/visible';
import type { Shape } from './shapes';

type Members = Map<string, Json | undefined>;

/** A member of the payload that differs from the copy of the signed bytes beside it. */
export interface Alteration {
  message: Uint8Array;
  at: JsonPath;
  /** Ready to show: the member's dotted name, and its value in the payload and in the copy. */
  name: string;
  here: string;
  there: string;
}

/** A pack's entry holds its signed bytes twice, so an edit to the payload can be pointed out. */
export function findAlteration({ signed, unsigned, path, verbatim }: Shape): Alteration | undefined {
  const message = verbatim ? undefined : decodeBase64(unsigned.message_b64);
  const original = message && tryParseJson(decodeUtf8(message))?.value;
  if (!message || !isObject(original)) return undefined;
  let [at, here, there]: [JsonPath, Json | undefined, Json | undefined] = [path, signed, original];
  while (isObject(here) && isObject(there)) {
    const [a, b]: [Members, Members] = [new Map(Object.entries(here)), new Map(Object.entries(there))];
    const name: string | undefined = [...a.keys(), ...b.keys()].find(
      (name) => written(a.get(name)) !== written(b.get(name)),
    );
    if (name === undefined) return undefined;
    [at, here, there] = [[...at, name], a.get(name), b.get(name)];
  }
  const shown = (value: Json | undefined): string => visible(written(value), 100);
  return { message, at, name: visible(at.join('.'), 100), here: shown(here), there: shown(there) };
}

function written(value: Json | undefined): string {
  return value === undefined ? 'absent' : writeJson(value, ASQAV);
}
