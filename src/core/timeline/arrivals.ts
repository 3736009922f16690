import { isRefusal } from './filter';
import type { Item } from './items';

/** An overview is sent whole on every change, so it names only the latest. */
const KEPT = 200;

/** The denials that have appeared in some evidence since it was first read. */
export class Arrivals {
  /** The ids of their rows, oldest first. */
  latest: string[] = [];
  private evidence?: object;
  /** Rows that have gone stay known, since a log that is being replaced is empty for a moment. */
  private readonly known = new Set<string>();

  /** Returns the denials that are new this time. What comes with a change of `evidence` by the user is no news. */
  notice(items: readonly Item[], evidence: object): Item[] {
    const denials = items.filter(isRefusal);
    const fresh = evidence === this.evidence ? denials.filter(({ id }) => !this.known.has(id)) : [];
    const present = new Set(denials.map(({ id }) => id));
    for (const id of present) this.known.add(id);
    this.evidence = evidence;
    this.latest = [...this.latest.filter((id) => present.has(id)), ...fresh.map(({ id }) => id)].slice(-KEPT);
    return fresh;
  }
}
