import { statSync } from 'node:fs';
import { classifyUnchecked } from '../core/intake/classify';
import { sourceOf } from '../core/intake/inputs';
import { headOf, mayHoldEvidence, packagingOf } from '../core/intake/quickTests';
import { causeOf } from '../core/sources/source';
import type { EngineApi, Input } from '../protocol';

type Kind = ReturnType<EngineApi['classify']>[number];

const FIRST_BYTES = 4 * 1024 * 1024;
const FIRST_RECORDS = 8;

/** The classifier's answer for the start of an input. It decides only which question the user is asked next. */
export async function classify(input: Input): Promise<Kind> {
  try {
    if ('path' in input && statSync(input.path).isDirectory()) return 'collection';
    const whole = sourceOf(input);
    const source = { ...whole, size: Math.min(whole.size, FIRST_BYTES) };
    if (packagingOf(headOf(source))) return 'collection';
    if (!mayHoldEvidence(source)) return 'other';
    const { role } = await classifyUnchecked({ source, isNamed: true }, FIRST_RECORDS);
    return role === 'receipts' ? role : 'other';
  } catch (error) {
    causeOf(error);
    return 'other';
  }
}
