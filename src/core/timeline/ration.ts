import type { Item } from './items';

/**
 * Limits the time that one pass over the rows spends on their responses, so that a query answers at once.
 * The next pass remembers this one's results and takes up what it put off.
 */
export class Ration {
  /** The rows that the latest pass had no time for. */
  putOff = 0;
  private readonly results = new Map<Item, boolean>();

  constructor(private milliseconds = Infinity) {}

  renew(milliseconds: number): void {
    this.milliseconds = milliseconds;
    this.putOff = 0;
  }

  /** False until there has been time to run the test. */
  passes(item: Item, test: (item: Item) => boolean): boolean {
    let result = this.results.get(item);
    if (result !== undefined) return result;
    if (this.milliseconds <= 0) {
      this.putOff++;
      return false;
    }
    const started = performance.now();
    this.results.set(item, (result = test(item)));
    this.milliseconds -= performance.now() - started;
    return result;
  }
}
