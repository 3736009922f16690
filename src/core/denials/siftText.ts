import { basename } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { groupBy } from '../collections';
import type { Request } from '../intake/collectInputs';
import type { Input } from '../intake/inputs';
import { Pace } from '../pace';
import { withoutSecrets } from '../text/secrets';
import { TRACE_SOURCES } from '../traces';
import { findPrinted } from '../traces/findPrinted';
import { Ledger, type Denial } from './ledger';
import { mentionsIn } from './mentions';
import type { LocatedReceipt } from './receiptSearch';
import { separateRecords, type EmbeddedRecord } from './separateRecords';

/** What is left of a text once everything that tells of no denial is gone. */
export interface Sifted {
  /** Each stopped call once, in the order of the text. */
  denials: Denial[];
  /** Records to read whether or not they tell of a denial: one may have been changed so that it does not. */
  receipts: string[];
  exports: string[];
  /** For a text with no denial and no receipt: its other records, or else the text itself. */
  otherRecords: string[];
  remainder?: string;
}

const STREAM_HEAD = 4096;

export async function siftText(text: string, pace = new Pace()): Promise<Sifted> {
  const plain = stripVTControlCharacters(text);
  if (TRACE_SOURCES.some(({ stream }) => stream?.detect(plain.slice(0, STREAM_HEAD))))
    return { denials: [], receipts: [], exports: [withoutSecrets(plain)], otherRecords: [] };

  const [ledger, denials, records] = [new Ledger(), new Set<Denial>(), [] as EmbeddedRecord[]];
  for (const segment of separateRecords(plain)) {
    if (typeof segment !== 'string') records.push(segment);
    for (const mention of mentionsIn(segment)) denials.add(ledger.add(mention));
    if (pace.due) await pace.rest();
  }
  const textsOf = (kind: ReturnType<typeof kindOf>): string[] =>
    records.filter((record) => kindOf(record) === kind).map((record) => record.text);
  const isBare = denials.size === 0;
  return {
    denials: [...denials],
    receipts: textsOf('receipt'),
    exports: textsOf('export').map(withoutSecrets),
    otherRecords: isBare ? textsOf('other') : [],
    remainder: isBare && records.length === 0 ? remainderOf(plain) : undefined,
  };
}

function kindOf({ content }: EmbeddedRecord): 'receipt' | 'export' | 'other' {
  if (content?.kind === 'trace' || content?.kind === 'disclosures') return 'export';
  return content?.kind === 'receipt' && content.receipts[0].facts.signing === 'companion' ? 'other' : 'receipt';
}

function remainderOf(text: string): string {
  return findPrinted(text)
    .map((passage) => passage.text)
    .join('\n');
}

interface Whereabouts {
  /** The text's own file, beside which there may be keys and a policy. */
  beside?: string;
  /** Receipts that were found in other files. Each takes the place of what the text says of its call. */
  found?: ReadonlyMap<Denial, LocatedReceipt>;
}

/** The evidence for an inspection that lists each denial once. */
export function requestFor(sifted: Sifted, { beside, found = new Map() }: Whereabouts = {}): Request {
  const { denials, receipts, exports, otherRecords, remainder } = sifted;
  const told = denials.filter((denial) => !found.has(denial)).map(({ best }) => best);
  const lines = told.filter(({ form, telling }) => form === 'record' && telling).map(({ text }) => text);
  const messages = told.filter(({ form }) => form === 'message').map(({ text }) => text);
  const inputOf = (name: string, texts: string[], beside?: string): Input[] =>
    texts.length > 0 ? [{ name, text: `${[...new Set(texts)].join('\n')}\n`, beside }] : [];
  const excerpts = [...groupBy(found.values(), ({ path }) => path)].flatMap(([path, located]) =>
    inputOf(
      `excerpt of ${basename(path)}`,
      located.map(({ text }) => text),
      path,
    ),
  );
  return {
    inputs: [
      ...inputOf('receipts in the text', receipts, beside),
      ...excerpts,
      ...inputOf('log lines in the text', [...lines, ...otherRecords], beside),
      ...inputOf('exports in the text', exports),
    ],
    pasted: messages.length > 0 ? messages.join('\n') : remainder,
    // Output is an excerpt by its nature: it starts and ends anywhere, and may mix several writers.
    allowGaps: receipts.length + found.size > 1 || undefined,
  };
}
