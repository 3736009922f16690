import { getOrAdd } from '../collections';
import { FORMS, type Mention } from './mentions';

/** One stopped call, however often it was told of. */
export interface Denial {
  /** Counts from 1, in the order of first mention. */
  number: number;
  /** The mention that tells most. */
  best: Mention;
  invocation?: string;
  /** The text that each voice gave. */
  heard: Map<string, string>;
  /** Its records, if there were any, came before the start of the text. */
  lacksRecords: boolean;
}

/** The denials of one tool in one place, and how far each kind of mention has got through them. */
interface Queue {
  denials: Denial[];
  cursors: Map<string, number>;
}

/** A call's log line and its receipt are written together. Ids come round again when a test is run again. */
const SAME_CALL_MS = 5000;

export function isSameTime(a: number | undefined, b: number | undefined): boolean {
  return a === undefined || b === undefined || Math.abs(a - b) <= SAME_CALL_MS;
}

/** Counts each stopped call once. Mentions join by their call's id or, without one, by their tool and their turn. */
export class Ledger {
  size = 0;
  private readonly byInvocation = new Map<string, Denial>();
  private readonly queues = new Map<string, Queue>();

  /** `place` is the output that the mention came from. Only an id joins mentions from different places. */
  add(mention: Mention, place = ''): Denial {
    const { telling, text } = mention;
    if (!telling) return this.create(mention);
    const { tool, voice, invocation } = telling;
    const kind = `${mention.outcome === 'awaiting-approval'}\n${tool}`;
    const queue = getOrAdd(this.queues, `${place}\n${kind}`, (): Queue => ({ denials: [], cursors: new Map() }));
    const id = invocation && `${kind}\n${invocation}`;
    const placedVoice = `${place}\n${voice}`;
    const named = id ? this.byInvocation.get(id) : undefined;
    const isNamed =
      named && isSameTime(named.best.time, mention.time) && (named.heard.get(placedVoice) ?? text) === text;
    let denial = isNamed ? named : nextInTurn(queue, mention, placedVoice);
    if (!denial) queue.denials.push((denial = this.create(mention)));
    denial.heard.set(placedVoice, text);
    denial.invocation ??= invocation;
    if (id) this.byInvocation.set(id, denial);
    if (FORMS.indexOf(mention.form) > FORMS.indexOf(denial.best.form)) denial.best = mention;
    return denial;
  }

  private create(best: Mention): Denial {
    return { number: ++this.size, best, heard: new Map(), lacksRecords: best.telling?.followsRecords === true };
  }
}

/** The first denial that this mention could belong to. One that it cannot never will, so no search goes back. */
function nextInTurn({ denials, cursors }: Queue, { telling, form }: Mention, voice: string): Denial | undefined {
  const hasId = telling?.invocation !== undefined;
  const fits = ({ heard, invocation, lacksRecords }: Denial): boolean =>
    !heard.has(voice) && !(hasId && invocation) && !(lacksRecords && form !== 'message');
  const key = `${hasId}\n${voice}`;
  let at = cursors.get(key) ?? 0;
  while (at < denials.length && !fits(denials[at] as Denial)) at++;
  cursors.set(key, at);
  return denials[at];
}
