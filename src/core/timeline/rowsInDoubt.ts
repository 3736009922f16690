// The rows while evidence is verified again: the earlier ones without their verdicts, then what was appended since.
import type { Inspection } from '../inspection/inspector';
import { LogTail } from '../inspection/logTail';
import type { Context } from '../inspection/verifyBatch';
import { Keyring } from '../keys/keyring';
import { ItemList } from './itemList';
import type { Item } from './items';
import { pendingDetailOf, pendingItemAt, unjudgedDetail, unjudgedPage, type PendingRows } from './pending';
import { selectRows } from './selectRows';
import type { Timeline } from './timeline';
import type { Detail, EvidenceOverview, Page, Query } from './view';

/** Every look asks the system for each log's size. */
const FOLLOWED_LOGS = 100;

export class RowsInDoubt implements PendingRows {
  /** `records` is how many the log is known to hold. */
  private readonly logs: { tail: LogTail; records: number }[];
  private readonly appended: Item[] = [];
  private list: ItemList;
  private context?: Context;

  constructor(private readonly earlier: Timeline) {
    this.list = earlier;
    this.logs = earlier.inspection.files
      .flatMap((file) => LogTail.of(file) ?? [])
      .sort((a, b) => b.file.source.size - a.file.source.size)
      .slice(0, FOLLOWED_LOGS)
      .map((tail) => ({ tail, records: tail.file.parts.reduce((sum, { spans }) => sum + spans.length, 0) }));
  }

  async catchUp(): Promise<Partial<EvidenceOverview>> {
    const { items, inspection } = this.earlier;
    const before = this.appended.length;
    for (const log of this.logs) {
      const read = await log.tail.readOn(() => (this.context ??= contextAfter(inspection)));
      read?.part.spans.forEach((_, index) => {
        const item = pendingItemAt({ ...read, index, ordinal: log.records++, position: index });
        if (item && item.entries[0]?.summary?.signing !== 'framing') this.appended.push(item);
      });
    }
    if (this.appended.length > before) {
      this.list = new ItemList(items.concat(this.appended), (all, query, ration) =>
        selectRows(query.where || query.sample ? items : all, query, inspection, ration),
      );
    }
    return {};
  }

  page(query: Query, start: number, count: number): Page {
    return unjudgedPage(this.list.page(query, start, count));
  }

  locate(query: Query, id?: string, denial?: 'next' | 'previous'): { row: string; index: number } | undefined {
    return this.list.locate(query, id && (this.earlier.find(id)?.id ?? id), denial);
  }

  detail(row: string): Detail | undefined {
    const appended = this.appended.find(({ id }) => id === row);
    if (appended) return pendingDetailOf(appended);
    const detail = this.earlier.detail(row);
    return detail && unjudgedDetail(detail);
  }
}

/** A log's next receipt is nearly always signed by a key that signed an earlier one. */
function contextAfter({ entries, trust }: Inspection): Context {
  const carried = [...new Set(entries.map(({ signer }) => signer?.key))].filter((key) => key !== undefined);
  return { keyring: new Keyring({ trusted: trust.keys, carried }), time: trust, timeId: '', now: Date.now() };
}
