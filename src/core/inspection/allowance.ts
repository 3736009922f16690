/** Shares out a fixed amount, first come first served. Work that asks for more than all of it runs alone. */
export class Allowance {
  private readonly waiting: { amount: number; start(): void }[] = [];
  private spent = 0;

  constructor(private readonly total: number) {}

  async spend<Result>(amount: number, work: () => Promise<Result>): Promise<Result> {
    if (this.waiting.length === 0 && this.covers(amount)) this.spent += amount;
    else await new Promise<void>((start) => this.waiting.push({ amount, start }));
    try {
      return await work();
    } finally {
      this.spent -= amount;
      for (let [next] = this.waiting; next && this.covers(next.amount); [next] = this.waiting) {
        this.spent += next.amount;
        this.waiting.shift()?.start();
      }
    }
  }

  private covers(amount: number): boolean {
    return this.spent === 0 || this.spent + amount <= this.total;
  }
}
