import { statSync } from 'node:fs';
import { decodeUtf8 } from '../core/bytes';
import { readRecord } from '../core/formats/record';
import { sourceOf } from '../core/intake/inputs';
import { headOf, mayHoldEvidence, packagingOf, resemblesReceipt } from '../core/intake/quickTests';
import { tryParseJson } from '../core/json/parse';
import { itemsOf, membersOf } from '../core/json/value';
import { readRange, unlessUnreadable } from '../core/sources/source';
import type { EngineApi, Input } from '../protocol';

type Kind = ReturnType<EngineApi['classify']>[number];

const PARSED_BYTES = 256 * 1024;

/** A quick judgement that checks no signature. It decides only which question the user is asked next. */
export function classify(input: Input): Kind {
  return unlessUnreadable('other', () => kindOf(input));
}

function kindOf(input: Input): Kind {
  if ('path' in input && statSync(input.path).isDirectory()) return 'collection';
  const source = sourceOf(input);
  const head = headOf(source);
  if (packagingOf(head) === 'tar' || packagingOf(head) === 'gzip') return 'collection';
  if (source.size <= PARSED_BYTES && !mayHoldEvidence(source, head)) return 'other';
  const text = readRange(source, 0, PARSED_BYTES);
  const document = source.size <= PARSED_BYTES ? tryParseJson(decodeUtf8(text)) : undefined;
  if (!document)
    return resemblesReceipt(text.toString()) && /"(signature|bundle_)/.test(text.toString()) ? 'receipts' : 'other';
  const { value } = document;
  const records = [value, ...itemsOf(value), ...itemsOf(membersOf(value).receipts)].slice(0, 8);
  const holdsReceipt = records.some((record) => {
    const content = readRecord({ ...document, value: record }, Date.now());
    const facts = content.kind === 'receipt' ? content.receipt.facts : undefined;
    return facts && (facts.signing !== 'companion' || facts.unsignedResultDigest);
  });
  return holdsReceipt ? 'receipts' : 'other';
}
