import { linesWith } from '../../core/text/logLines';
import { DENIAL_CUE } from '../../core/traces/denialCue';

/** Output arrives in pieces of any size. A line without an end is taken as whole once nothing follows for this long. */
const PATIENCE_MS = 100;
/** A longer line is searched in parts, so that a program which never ends its line cannot fill the memory. */
const LONGEST_LINE = 1024 * 1024;

/** Passes on the lines of one stream that may tell of a denial. All other output costs one search, and is not kept. */
export class OutputSieve {
  private unfinished = '';
  private timer?: NodeJS.Timeout;

  constructor(private readonly pass: (lines: string) => void) {}

  write(output: string): void {
    const end = output.lastIndexOf('\n') + 1;
    if (end > 0) this.sift(this.unfinished + output.slice(0, end));
    this.unfinished = (end > 0 ? '' : this.unfinished) + output.slice(end);
    if (this.unfinished.length > LONGEST_LINE) this.flush(LONGEST_LINE / 16);
    if (this.unfinished) this.timer = this.timer?.refresh() ?? setTimeout(() => this.flush(Infinity), PATIENCE_MS);
  }

  end(): void {
    clearTimeout(this.timer);
    this.flush(0);
  }

  /** Where the unfinished line holds no denial yet, its last `kept` characters wait for the rest. */
  private flush(kept: number): void {
    const line = this.unfinished;
    this.unfinished = this.sift(`${line}\n`) ? '' : line.slice(Math.max(0, line.length - kept));
  }

  private sift(text: string): boolean {
    if (!DENIAL_CUE.test(text)) return false;
    this.pass([...linesWith(text, DENIAL_CUE)].map(({ line }) => `${line}\n`).join(''));
    return true;
  }
}
