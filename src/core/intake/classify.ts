// The one classifier. It gives a file its role from what its records turned out to be, and fails closed.
import type { EvidenceFile, InputFile, NonReceipt, Part, Resemblance } from '../model/evidence';
import type { ReceiptFacts } from '../model/receipt';
import { Pace } from '../pace';
import { isPolicySource } from '../policies/policyFiles';
import { POLICY_FORMATS } from '../policies/policyShelf';
import { LineCounter } from '../sources/lines';
import { scanSections, type Span } from '../sources/scan';
import { causeOf, Reader, type Source } from '../sources/source';
import { toPart } from './containers';
import { describePlace } from './locate';
import { parseRecord } from './parseRecord';
import { headOf, isErrorPage, isOwnReport, startsAsJson } from './quickTests';

/**
 * `trace`: unsigned records that tell of calls. `bound`: a signed digest matches it, whatever it looks like.
 * `suspect`: it might hold receipts and was not read, so it counts against the verdict.
 */
export type FileRole = 'receipts' | 'trace' | 'keys' | 'policy' | 'report' | 'bound' | 'suspect' | 'other';

export interface Classification {
  role: FileRole;
  /** For a suspect file, as a clause. Absent where its unread records say why. */
  problem?: string;
  /** It is whole JSON, though no evidence. */
  isJson?: boolean;
}

export type ClassifiedFile = InputFile & Classification;

type Found = NonReceipt | { kind: 'receipt'; summary: Pick<ReceiptFacts, 'signing'> };

/** A file whose records have been looked at. */
interface Examined extends Pick<InputFile, 'source' | 'isNamed' | 'keys' | 'problem'> {
  parts: (Omit<Part, 'readings'> & { readings: (Found | undefined)[] })[];
}

/** What the file is, unless a signed digest binds it. The rule is the same wherever the file was found. */
export function classify(file: Examined): Classification {
  if (file.problem) return { role: 'suspect', problem: file.problem };
  if (file.keys) return { role: 'keys' };
  const some = (test: (found: Found) => boolean): boolean =>
    file.parts.some(({ readings }) => readings.some((found) => found !== undefined && test(found)));
  const isClaimed = file.parts.some(({ container }) => container?.likelihood === 'certain' || container?.problem);
  if (isClaimed || some((found) => found.kind === 'receipt' && found.summary.signing !== 'companion'))
    return { role: 'receipts' };
  if (some((found) => found.kind !== 'unread')) return { role: 'trace' };
  if (some((found) => found.kind === 'unread' && found.resembles === 'receipt')) return { role: 'suspect' };
  return classifyNonEvidence(file);
}

function classifyNonEvidence(file: Examined): Classification {
  const { source, isNamed, parts } = file;
  const head = headOf(source);
  if (isOwnReport(source, head)) return { role: 'report' };
  const unrelated = (isJson?: boolean): Classification =>
    isPolicySource(source, head, POLICY_FORMATS) ? { role: 'policy' } : { role: 'other', isJson };
  const suspect = (problem: string): Classification => ({ role: 'suspect', problem });
  if (!startsAsJson(head.toString('latin1'))) {
    if (isNamed && source.size === head.length && head.toString().trim() === '') return suspect('it is empty');
    return isNamed && isErrorPage(head) ? suspect('it is a server’s error page, not JSON') : unrelated();
  }
  const broken = firstUnread(file, ['damaged', 'text']);
  if (broken) {
    const place = describePlace(
      { file: file as EvidenceFile, ...broken.span },
      broken.found.check.at,
      new LineCounter(source),
    );
    return suspect(`at ${place}, ${broken.found.check.message.replace(/^It/, 'it').slice(0, -1)}`);
  }
  if (parts.some(({ damagedAt }) => damagedAt !== undefined))
    return suspect('it starts as JSON, but is cut short or damaged');
  if (isNamed && firstUnread(file, ['error']))
    return { ...suspect('it is an error reply from a server'), isJson: true };
  return unrelated(true);
}

function firstUnread({ parts }: Examined, kinds: Resemblance[]) {
  for (const { readings, spans } of parts) {
    const at = readings.findIndex((found) => found?.kind === 'unread' && kinds.includes(found.resembles));
    if (at >= 0) return { found: readings[at] as Extract<Found, { kind: 'unread' }>, span: spans[at] as Span };
  }
  return undefined;
}

/**
 * Classifies a file without checking a signature, or keeping its records. With `firstRecords` it is only a guess,
 * good enough to choose which question to ask the user.
 */
export async function classifyUnchecked(
  file: Omit<Examined, 'parts'>,
  firstRecords = Infinity,
): Promise<Classification> {
  const { source } = file;
  try {
    const sections = await scanSections(source, new Pace());
    const held = { bytes: 0, values: 0 };
    const parts = sections
      .slice(0, firstRecords)
      .map((section) => tellingRecordsOf(source, toPart(source, section, held), firstRecords));
    const classified = classify({ ...file, parts });
    const unread = classified.role === 'suspect' && firstUnread({ ...file, parts }, ['receipt']);
    return unread
      ? { role: 'suspect', problem: unread.found.check.message.replace(/^It/, 'it').slice(0, -1) }
      : classified;
  } catch (error) {
    return { role: 'suspect', problem: causeOf(error) };
  }
}

/** The first record of each kind, which is all that `classify` asks about. */
function tellingRecordsOf(source: Source, part: Part, most: number): Examined['parts'][number] {
  const setting = { isContained: part.container !== undefined, now: Date.now() };
  const firsts = new Map<string, { span: Span; found: Found }>();
  const reader = new Reader(source);
  try {
    for (const span of part.spans.slice(0, most)) {
      const { content } = parseRecord(reader, span, setting);
      const found: Found =
        content.kind === 'receipt' ? { kind: 'receipt', summary: content.receipts[0].facts } : content;
      const kind =
        found.kind === 'receipt' ? found.summary.signing : found.kind === 'unread' ? found.resembles : found.kind;
      if (!firsts.has(kind)) firsts.set(kind, { span, found });
    }
  } finally {
    reader.close();
  }
  const kept = [...firsts.values()];
  return { ...part, spans: kept.map(({ span }) => span), readings: kept.map(({ found }) => found) };
}
