/** Makes a copy of a text with some ranges replaced. The ranges must come in order. */
export class Splicer {
  private done = '';
  private pieces: string[] = [];

  constructor(
    private readonly text: string,
    private copied = 0,
  ) {}

  replace(start: number, end: number, replacement: string): void {
    this.pieces.push(this.text.slice(this.copied, start), replacement);
    this.copied = end;
    // Joined early, the pieces die young, which costs the collector nothing.
    if (this.pieces.length < 1024) return;
    this.done += this.pieces.join('');
    this.pieces = [];
  }

  finish(end = this.text.length): string {
    return this.done + this.pieces.join('') + this.text.slice(this.copied, end);
  }
}
