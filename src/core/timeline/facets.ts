import { getOrAdd } from '../collections';
import { OUTCOMES, type Outcome } from '../model/calls';
import { VERDICTS, type Verdict } from '../model/verdict';
import { visible } from '../text/visible';
import type { Item } from './items';
import { NAME_LENGTH } from './rows';
import type { Facet, Overview, ResponseState } from './view';

const FACET_VALUES = 300;

class ValueCounts<Value> {
  private readonly found = new Map<Value, Facet<Value>>();

  add(value: Value | undefined): void {
    if (value !== undefined) getOrAdd(this.found, value, () => ({ value, count: 0 })).count++;
  }

  commonest(): Facet<Value>[] {
    return [...this.found.values()].sort((a, b) => b.count - a.count).slice(0, FACET_VALUES);
  }

  inOrder(order: readonly Value[]): Facet<Value>[] {
    return order.flatMap((value) => this.found.get(value) ?? []);
  }
}

/** Counts the values that rows can be filtered by. */
export class FacetCounter {
  private readonly outcome = new ValueCounts<Outcome>();
  private readonly verdict = new ValueCounts<Verdict>();
  private readonly tool = new ValueCounts<string>();
  private readonly agent = new ValueCounts<string>();
  private readonly response = new ValueCounts<ResponseState>();
  private readonly labels = new Map<string, string>();

  add({ kind, title, outcome, verdict, agent, response, check }: Item): void {
    this.outcome.add(outcome);
    this.verdict.add(verdict);
    if (kind === 'call') this.tool.add(this.label(title));
    if (!check) this.agent.add(this.label(agent));
    this.response.add(response);
  }

  facets(): Overview['facets'] {
    return {
      outcome: this.outcome.inOrder(OUTCOMES),
      verdict: this.verdict.inOrder(VERDICTS),
      tool: this.tool.commonest(),
      agent: this.agent.commonest(),
      response: this.response.commonest(),
    };
  }

  private label(text: string | undefined): string | undefined {
    return text && getOrAdd(this.labels, text, () => visible(text, NAME_LENGTH));
  }
}
