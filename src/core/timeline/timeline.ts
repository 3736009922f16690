import type { Inspection } from '../inspection/inspector';
import { isDenial } from '../model/calls';
import type { Entry } from '../model/evidence';
import { detailOf } from './detail';
import { FacetCounter } from './facets';
import { ItemList } from './itemList';
import { buildItems, type Item } from './items';
import { isPendingId, pendingIdOf } from './pending';
import { selectRows } from './selectRows';
import type { Detail, Overview, Strip } from './view';

const STRIP_BINS = 120;

/** The calls and events of one inspection, ready to be filtered and paged. */
export class Timeline extends ItemList {
  constructor(readonly inspection: Inspection) {
    super(buildItems(inspection), (items, query, ration) => selectRows(items, query, inspection, ration));
  }

  /** A receipt's id, or the one that it had while pending, also finds the row that it was joined into. */
  override find(id: string): Item | undefined {
    const found = super.find(id);
    const idOf = isPendingId(id) ? pendingIdOf : (entry: Entry) => entry.id;
    const entry = found ? undefined : this.inspection.entries.find((entry) => idOf(entry) === id);
    return found ?? (entry && this.items.find((item) => !item.check && item.entries.includes(entry.copyOf ?? entry)));
  }

  detail(row: string): Detail | undefined {
    const item = this.find(row);
    return item && detailOf(item, this.inspection);
  }

  facets(): Overview['facets'] {
    const counter = new FacetCounter();
    for (const item of this.items) counter.add(item);
    return counter.facets();
  }

  strip(): Strip | undefined {
    const timed = this.items.filter((item): item is Item & { time: number } => item.time !== undefined);
    const [from, to] = [timed[0]?.time ?? 0, timed.at(-1)?.time ?? 0];
    if (to <= from) return undefined;
    const bins = Array.from({ length: STRIP_BINS }, () => ({ calls: 0, denied: 0, failed: 0 }));
    for (const { kind, time, outcome, verdict } of timed) {
      const bin = bins[Math.min(STRIP_BINS - 1, Math.floor(((time - from) / (to - from)) * STRIP_BINS))];
      if (!bin || kind === 'event') continue;
      bin.calls++;
      if (isDenial(outcome)) bin.denied++;
      if (outcome === 'failed' || verdict === 'invalid') bin.failed++;
    }
    return { from, to, bins };
  }
}
