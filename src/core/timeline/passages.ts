// The untrusted content of a call: its arguments and its result, with how far each can be relied on.
import { decodeText } from '../bytes';
import type { Passage } from '../model/calls';
import { signatureHolds, type Entry } from '../model/evidence';
import type { Receipt } from '../model/receipt';
import type { Candidate } from '../responses/candidates';
import { compareResponse, type DigestKind } from '../responses/compare';
import { nonconformanceOf } from '../responses/conformance';
import { signedResultDigest, type FileBinding, type Coverage } from '../responses/coverage';
import { guessableValue } from '../responses/guessable';
import { causeOf, readRange } from '../sources/source';
import { markBody, markJson, markText } from '../text/marked';
import { plural, visible } from '../text/visible';
import type { Item } from './items';

const SHOWN_BYTES = 2 * 1024 * 1024;
const UNSIGNED = 'From an export that nobody signed.';

export function guessableNote(value: string): string {
  return `The digest is that of ${value}. It is unsalted, so anyone who holds the receipt can tell.`;
}

export function activityPassages({ activity, boundAs }: Item): Passage[] {
  const passages: Passage[] = [];
  if (activity?.arguments)
    passages.push({ title: 'Arguments', caption: UNSIGNED, fields: markBody(activity.arguments) });
  if (activity?.result) {
    passages.push({
      title: 'Result',
      caption: boundAs ? `It ${bindingOf(boundAs, 'result digest')}` : UNSIGNED,
      fields: markBody(activity.result),
    });
  }
  return passages;
}

export function receiptPassages(entry: Entry, receipt: Receipt, coverage: Coverage): Passage[] {
  const doubt = signatureHolds(entry) ? '' : ' No signature that holds backs this.';
  const passages: Passage[] = [];
  const add = (title: string, caption: string, fields: Passage['fields'], file?: string): number =>
    passages.push({ title, caption: caption + doubt, fields, file });
  if (receipt.arguments !== undefined) {
    const title = entry.summary?.call.role === 'result' ? 'Context of the result' : 'Arguments';
    add(title, 'As the receipt gives them.', markJson(receipt.arguments, receipt.isRedacted));
  }
  for (const { kind, name, value } of entry.disclosures ?? []) {
    if (kind === 'arguments')
      add('Arguments, from a log', 'They have the digest that the receipt carries.', markBody(value));
    else add(`Disclosed field: ${visible(name, 80)}`, 'It is the value that the receipt commits to.', markBody(value));
  }
  const [result, args] = [coverage.results.get(entry), coverage.arguments.get(entry)];
  if (args) add('Arguments, from a file', ...shown(args, entry, 'arguments'), args.label);
  if (result) add('Response', ...shown(result, entry, 'result'), result.label);
  const guessed = guessableValue(signedResultDigest(entry) ?? '');
  if (guessed) add('Guessable response', guessableNote(guessed), [{ name: '', value: markText(guessed) }]);
  return passages;
}

function bindingOf({ result, form, caveat }: Candidate, digest: string): string {
  const verb = { match: 'matches', 'part-match': 'partly matches', ambiguous: 'only ambiguously matches' }[result];
  return `${verb} the receipt’s ${digest}, hashed as ${form}.${caveat ? ` ${caveat}` : ''}`;
}

/** Hashes the very bytes that it shows, since the file may have changed. */
function shown({ source, label, candidate }: FileBinding, entry: Entry, kind: DigestKind): [string, Passage['fields']] {
  const captionOf = (found: Candidate): string => {
    const fault = nonconformanceOf(found, entry, kind);
    return `${label} ${bindingOf(found, `${kind} digest`)}${fault ? ` ${fault.finding} ${fault.fix}` : ''}`;
  };
  if (source.size > SHOWN_BYTES)
    return [`${captionOf(candidate)} It is too large to show: ${plural(source.size, 'byte')}.`, []];
  try {
    const store = readRange(source);
    const { candidates } = compareResponse({ ...source, store, offset: 0 }, new Map([[candidate.digest, 'result']]));
    const found = candidates.find(({ digest }) => digest === candidate.digest);
    if (!found) return [`${label} has changed since it was matched.`, []];
    const text = decodeText(store);
    return text === undefined ? [`${captionOf(found)} It is not text.`, []] : [captionOf(found), markBody(text)];
  } catch (error) {
    return [`${label} cannot be read again: ${causeOf(error)}.`, []];
  }
}
