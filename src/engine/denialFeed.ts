import { randomUUID } from 'node:crypto';
import { Ledger, type Denial } from '../core/denials/ledger';
import { mentionOfReceipt, mentionsIn, type Mention } from '../core/denials/mentions';
import { separateRecords } from '../core/denials/separateRecords';
import { rereadText } from '../core/intake/reread';
import { Pace } from '../core/pace';
import { pathOf } from '../core/sources/source';
import { visible } from '../core/text/visible';
import type { Item } from '../core/timeline/items';
import { NAME_LENGTH } from '../core/timeline/rows';
import { KEPT_DENIALS, type DenialLine, type DenialNews } from './denialProtocol';

/** The ledger only has to outlast the echoes of a call, so past this size it starts afresh. */
const LEDGER_DENIALS = 10 * KEPT_DENIALS;

interface Heard {
  mention: Mention;
  inLog?: DenialLine['inLog'];
}

/** Turns debug output and growing logs into news for the Denials view, in which each call comes once. */
export class DenialFeed {
  private ledger = new Ledger();
  private ledgerId = randomUUID();

  forget(): void {
    this.ledger = new Ledger();
    this.ledgerId = randomUUID();
  }

  async hearOutput(place: string, text: string): Promise<DenialNews> {
    const [pace, heard] = [new Pace(), [] as Heard[]];
    for (const segment of separateRecords(text)) {
      for (const mention of mentionsIn(segment)) heard.push({ mention });
      if (pace.due) await pace.rest();
    }
    return this.newsOf(heard, place);
  }

  hearLog(session: number, items: Item[]): DenialNews {
    return this.newsOf(
      items.map((item) => heardInLog(item, session)),
      'logs',
    );
  }

  private newsOf(heard: Heard[], place: string): DenialNews {
    if (this.ledger.size > LEDGER_DENIALS) this.forget();
    const before = this.ledger.size;
    const touched = new Map<Denial, Heard['inLog']>();
    for (const { mention, inLog } of heard) touched.set(this.ledger.add(mention, place), inLog);
    const lines = [...touched].slice(-KEPT_DENIALS).map(([{ number, best }, inLog]): DenialLine => ({
      id: `${this.ledgerId}/${number}`,
      title: visible(best.title, NAME_LENGTH),
      reason: best.reason && visible(best.reason, 300),
      flag: best.flag && visible(best.flag, NAME_LENGTH),
      outcome: best.outcome,
      text: best.text || undefined,
      inLog,
    }));
    return { added: this.ledger.size - before, lines };
  }
}

function heardInLog(item: Item, session: number): Heard {
  const { title, outcome, reason, flag, time, activity, entries } = item;
  const [entry] = entries;
  const ofReceipt = entry?.summary && mentionOfReceipt(entry.summary, rereadText(entry) ?? '');
  const file = (entry ?? activity?.origin)?.file;
  return {
    mention: ofReceipt ?? { text: '', form: 'record', title, outcome, reason, flag, time },
    inLog: { session, row: item.id, name: file?.label ?? '', path: file && pathOf(file.source) },
  };
}
