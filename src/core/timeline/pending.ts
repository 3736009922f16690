// The timeline while the checks are still running. None of its rows has a verdict.
import type { Entry, EvidenceFile, Part } from '../model/evidence';
import { detailOf } from './detail';
import type { ItemList } from './itemList';
import { itemOf, type Item } from './items';
import type { Detail, EvidenceOverview, Page, Row } from './view';

/** What an open timeline shows. */
export interface ShownRows extends Pick<ItemList, 'page' | 'locate'> {
  detail(row: string): Detail | undefined;
}

export interface PendingRows extends ShownRows {
  /** Takes in what has been read since it was last called, and gives the counts that follow from that. */
  catchUp(): Promise<Partial<EvidenceOverview>>;
}

/** A record's place in its file. `ordinal` is among all the file's records. */
export interface Slot {
  file: EvidenceFile;
  part: Part;
  index: number;
  ordinal: number;
  position: number;
}

const UNPROVED_SO_FAR = { standing: 'unproved', text: 'The receipt’s checks are still running.' } as const;
const NO_RESPONSES = { results: new Map(), arguments: new Map(), unclaimed: [] };

/** A record's own id depends on its verdict and its copies, so until those are known it goes by its place. */
export function pendingIdOf({ file, start }: Pick<Entry, 'file' | 'start'>): string {
  return `p${file.index}.${start}`;
}

export function isPendingId(id: string): boolean {
  return id.startsWith('p');
}

/** Undefined unless the record has been read, and is a receipt. */
export function pendingItemAt({ file, part, index, ordinal, position }: Slot): Item | undefined {
  const [reading, span] = [part.readings[index], part.spans[index]];
  if (reading?.kind !== 'receipt' || !span) return undefined;
  const [{ hash, summary }, { start, end }] = [reading, span];
  const id = pendingIdOf({ file, start });
  const entry: Entry = {
    id,
    file,
    start,
    end,
    part,
    ordinal,
    position,
    hash,
    summary,
    checks: [],
    verdict: 'unsigned',
  };
  return Object.assign(itemOf(entry, NO_RESPONSES), { verdict: undefined, response: undefined });
}

export function pendingDetailOf(item: Item): Detail {
  return unjudgedDetail(detailOf(item, { coverage: NO_RESPONSES }));
}

export function unjudgedPage(page: Page): Page {
  return { ...page, rows: page.rows.map(unjudgedRow) };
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

function unjudgedRow(row: Row): Row {
  return { ...row, verdict: undefined };
}
