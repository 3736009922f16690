import { statSync } from 'node:fs';
import { classifyUnchecked } from '../core/intake/classify';
import { sourceOf } from '../core/intake/inputs';
import { mayHoldEvidence } from '../core/intake/quickTests';
import { Pace } from '../core/pace';
import { causeOf, type Wrapping } from '../core/sources/source';
import { Unwrapper } from '../core/sources/unwrap';
import { wrappingOf } from '../core/sources/wrappings';
import type { EngineApi, Input } from '../protocol';

type Kind = ReturnType<EngineApi['classify']>[number];

const PACKINGS: (Wrapping | undefined)[] = ['zip', 'tar', 'gzip'];
const FIRST_BYTES = 4 * 1024 * 1024;
const FIRST_RECORDS = 8;

/** The classifier's answer for the start of an input. It decides only which question the user is asked next. */
export async function classify(input: Input): Promise<Kind> {
  const unwrapper = new Unwrapper();
  try {
    if ('path' in input && statSync(input.path).isDirectory()) return 'collection';
    const whole = sourceOf(input);
    if (PACKINGS.includes(wrappingOf(whole))) return 'collection';
    const start = { ...whole, size: Math.min(whole.size, FIRST_BYTES) };
    const [source] = (await unwrapper.unwrap(start, new Pace())).files;
    if (!source || source.problem || !mayHoldEvidence(source)) return 'other';
    const { role } = await classifyUnchecked({ source, isNamed: true }, FIRST_RECORDS);
    return role === 'receipts' ? role : 'other';
  } catch (error) {
    causeOf(error);
    return 'other';
  } finally {
    unwrapper.close();
  }
}
