// The timeline while the checks are still running: records in file order, none with a verdict.
import type { Entry, EvidenceFile, Part } from '../model/evidence';
import { detailOf } from './detail';
import { itemOf, type Item } from './items';
import { rowOf } from './rows';
import type { Detail, Page, Row } from './view';

const UNPROVED_SO_FAR = { standing: 'unproved', text: 'The receipt’s checks are still running.' } as const;
const NO_RESPONSES = { results: new Map(), arguments: new Map(), unclaimed: [] };

/** A record's own id depends on its verdict and its copies, so until those are known it goes by its place. */
export function pendingIdOf({ file, ordinal }: Pick<Entry, 'file' | 'ordinal'>): string {
  return `p${file.index}.${ordinal}`;
}

export function pendingPage(files: readonly EvidenceFile[], start: number, count: number): Page {
  const rows: Row[] = [];
  let total = 0;
  for (const { file, part, first } of partsOf(files)) {
    for (let at = Math.max(0, start - total); at < part.spans.length && rows.length < count; at++) {
      const item = itemAt(file, part, at, first + at);
      const ordinal = first + at;
      rows.push(
        item
          ? unjudgedRow(rowOf(item))
          : { id: pendingIdOf({ file, ordinal }), kind: 'record', title: `Record ${ordinal + 1}` },
      );
    }
    total += part.spans.length;
  }
  return { total, start, rows };
}

export function pendingDetail(files: readonly EvidenceFile[], id: string): Detail | undefined {
  const ordinal = Number(id.split('.')[1]);
  for (const { file, part, first } of partsOf(files)) {
    const item = pendingIdOf({ file, ordinal }) === id ? itemAt(file, part, ordinal - first, ordinal) : undefined;
    if (item) return unjudgedDetail(detailOf(item, { coverage: NO_RESPONSES }));
  }
  return undefined;
}

export function unjudgedRow(row: Row): Row {
  return { ...row, verdict: undefined };
}

export function unjudgedDetail(detail: Detail): Detail {
  const unjudged = { verdict: undefined, summary: 'Its checks are still running.', checks: [] };
  return {
    ...detail,
    row: unjudgedRow(detail.row),
    policy: detail.policy?.standing === 'proved' ? { ...detail.policy, ...UNPROVED_SO_FAR } : detail.policy,
    receipts: detail.receipts.map((receipt) => ({ ...receipt, ...unjudged })),
  };
}

/** `first` is the position in its file of the part's first record. */
function* partsOf(files: readonly EvidenceFile[]): Generator<{ file: EvidenceFile; part: Part; first: number }> {
  for (const file of files) {
    let first = 0;
    for (const part of file.parts) {
      yield { file, part, first };
      first += part.spans.length;
    }
  }
}

function itemAt(file: EvidenceFile, part: Part, index: number, ordinal: number): Item | undefined {
  const [reading, span] = [part.readings[index], part.spans[index]];
  if (reading?.kind !== 'receipt' || !span) return undefined;
  const { hash, summary } = reading;
  const entry: Entry = {
    ...span,
    id: pendingIdOf({ file, ordinal }),
    file,
    part,
    ordinal,
    position: index,
    hash,
    summary,
    checks: [],
    verdict: 'unsigned',
  };
  return itemOf(entry, NO_RESPONSES);
}
