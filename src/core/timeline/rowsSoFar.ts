// The rows during the first verification: every record in file order, or those read so far that a query leaves.
import { firstIndex } from '../collections';
import type { EvidenceFile } from '../model/evidence';
import { FacetCounter } from './facets';
import { filterItems, isRefusal } from './filter';
import { ItemList } from './itemList';
import type { Item } from './items';
import { pendingDetailOf, pendingIdOf, pendingItemAt, type PendingRows, type Slot } from './pending';
import type { Ration } from './ration';
import { rowOf } from './rows';
import type { Detail, EvidenceOverview, Page, Query, Row } from './view';

/** The inspection that is under way. */
interface UnderWay {
  files: readonly EvidenceFile[];
  focus?: number;
}

/** `ordinal` and `position` are those of the part's first record. */
type PlacedPart = Omit<Slot, 'index'>;

export class RowsSoFar implements PendingRows {
  private files: readonly EvidenceFile[];
  private parts: PlacedPart[] = [];
  /** By position. Items are kept only once a query needs them, since memory peaks soon after. */
  private isCounted = new Uint8Array();
  private readonly items = new Map<number, Item>();
  private list?: ItemList;
  private readonly counter = new FacetCounter();
  private denials = 0;

  constructor(private readonly reader: UnderWay) {
    // These are left from an inspection that was cut short.
    this.files = reader.files;
  }

  catchUp(): Promise<Partial<EvidenceOverview>> {
    this.forEachReceipt((placed, index, position) => {
      const item = this.isCounted[position] ? undefined : pendingItemAt(slotIn(placed, index));
      if (!item) return;
      this.isCounted[position] = 1;
      this.counter.add(item);
      if (isRefusal(item)) this.denials++;
      this.list = undefined;
    });
    return Promise.resolve({ facets: this.counter.facets(), denials: this.denials });
  }

  page(query: Query, start: number, count: number): Page {
    if (!isPlain(query)) return this.listed().page(query, start, count);
    this.reader.focus = start;
    const rows: Row[] = [];
    for (const placed of this.placedParts()) {
      const { spans } = placed.part;
      for (let index = Math.max(0, start - placed.position); index < spans.length && rows.length < count; index++)
        rows.push(rowAt(slotIn(placed, index)));
    }
    return { total: this.isCounted.length, start, rows };
  }

  locate(query: Query, id?: string, denial?: 'next' | 'previous'): { row: string; index: number } | undefined {
    const found = this.listed().locate(query, id, denial);
    const slot = found && isPlain(query) ? this.slotOf(found.row) : undefined;
    return found && { row: found.row, index: slot?.position ?? found.index };
  }

  detail(row: string): Detail | undefined {
    const slot = this.slotOf(row);
    const item = slot && pendingItemAt(slot);
    return item && pendingDetailOf(item);
  }

  private slotOf(row: string): Slot | undefined {
    const start = Number(row.split('.')[1]);
    for (const placed of this.placedParts()) {
      const index = firstIndex(placed.part.spans, (span) => span.start >= start);
      if (placed.part.spans[index]?.start === start && pendingIdOf({ file: placed.file, start }) === row)
        return slotIn(placed, index);
    }
    return undefined;
  }

  private listed(): ItemList {
    if (this.list) return this.list;
    const items: Item[] = [];
    this.forEachReceipt((placed, index, position) => {
      const item = this.items.get(position) ?? (pendingItemAt(slotIn(placed, index)) as Item);
      this.items.set(position, item);
      items.push(item);
    });
    return (this.list = new ItemList(items, selectSoFar));
  }

  private forEachReceipt(visit: (placed: PlacedPart, index: number, position: number) => void): void {
    for (const placed of this.placedParts()) {
      placed.part.readings.forEach((reading, index) => {
        if (reading?.kind === 'receipt') visit(placed, index, placed.position + index);
      });
    }
  }

  /** There are none until the files have been split into records. */
  private placedParts(): PlacedPart[] {
    if (this.files === this.reader.files) return this.parts;
    let position = 0;
    this.files = this.reader.files;
    this.parts = this.files.flatMap((file) => {
      const first = position;
      return file.parts.map((part) => {
        const placed = { file, part, ordinal: position - first, position };
        position += part.spans.length;
        return placed;
      });
    });
    this.isCounted = new Uint8Array(position);
    return this.parts;
  }
}

function isPlain(query: Query): boolean {
  return Object.values(query).every((value) => !value);
}

/** An auditor's traits rest on verdicts, and a sample is drawn from all the calls, so both wait for the end. */
function selectSoFar(items: readonly Item[], query: Query, ration: Ration): Item[] {
  return query.where || query.sample ? [] : filterItems(items, query, ration);
}

function slotIn({ file, part, ordinal, position }: PlacedPart, index: number): Slot {
  return { file, part, index, ordinal: ordinal + index, position: position + index };
}

function rowAt(slot: Slot): Row {
  const item = pendingItemAt(slot);
  const id = pendingIdOf({ file: slot.file, start: slot.part.spans[slot.index]?.start ?? 0 });
  return item ? rowOf(item) : { id, kind: 'record', title: `Record ${slot.ordinal + 1}` };
}
