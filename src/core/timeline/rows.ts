import { isDenial } from '../calls';
import { checksOf, type Entry, type EvidenceFile, type Summary } from '../checks/evidence';
import { tryParseJson } from '../json/parse';
import { glimpseOf } from '../text/glimpse';
import { countMarks, markBody, type Marks } from '../text/marked';
import { visible } from '../text/visible';
import { isProblem, type Check } from '../verdict';
import { idOf, type Item } from './items';
import type { Page, Row } from './view';

export const NAME_LENGTH = 120;

export function rowOf(item: Item): Row {
  const { id, kind, time, duration, outcome, basis, verdict, response, activity } = item;
  const problem = kind === 'break' ? undefined : item.entries.map(firstProblem).find(Boolean);
  const reason = problem?.message ?? item.reason;
  return {
    id,
    kind,
    title: visible(item.title, NAME_LENGTH),
    time,
    duration,
    agent: item.agent && visible(item.agent, NAME_LENGTH),
    outcome,
    isDenial: isDenial(outcome),
    isStop: activity?.isStop,
    basis,
    verdict,
    reason: reason && visible(reason, 300),
    flag: item.flag && visible(item.flag, NAME_LENGTH),
    response,
    ...(kind === 'break' ? {} : contentOf(item)),
  };
}

export function firstProblem(entry: Entry): Check | undefined {
  if (entry.verdict !== 'invalid' && entry.verdict !== 'unverifiable') return undefined;
  const problems = checksOf(entry).filter(isProblem);
  return problems.find(({ state }) => state === 'fail') ?? problems[0];
}

function contentOf({ activity, entries }: Item): { glimpse?: string; marks?: Marks } {
  if (activity) {
    const texts = [activity.arguments, activity.result].filter((text) => text !== undefined);
    return { glimpse: glimpseOfText(activity.arguments), marks: countMarks(texts.flatMap(markBody)) };
  }
  const { summary, openings } = entries[0] ?? {};
  const supplied = openings?.find(({ kind }) => kind === 'arguments')?.value;
  return { glimpse: glimpseOfText(supplied) ?? summary?.glimpse, marks: summary?.marks };
}

function glimpseOfText(text: string | undefined): string | undefined {
  const document = tryParseJson(text);
  return text && glimpseOf(document && !document.hasDuplicates ? document.value : text).glimpse;
}

/** Rows in file order, while the checks are still running. None has a verdict. */
export function pendingPage(files: readonly EvidenceFile[], start: number, count: number): Page {
  const rows: Row[] = [];
  let total = 0;
  for (const file of files) {
    let ordinal = 0;
    for (const { readings } of file.parts) {
      for (let at = Math.max(0, start - total); at < readings.length && rows.length < count; at++) {
        const reading = readings[at];
        rows.push(pendingRow(file, ordinal + at, reading?.kind === 'receipt' ? reading.summary : undefined));
      }
      total += readings.length;
      ordinal += readings.length;
    }
  }
  return { total, start, rows };
}

function pendingRow(file: EvidenceFile, ordinal: number, summary: Summary | undefined): Row {
  const id = idOf({ file, ordinal });
  if (!summary) return { id, kind: 'record', title: `Record ${ordinal + 1}` };
  const { role, title, agent, outcome, flag } = summary.call;
  const row = rowOf({
    id,
    kind: role === 'other' ? 'record' : 'call',
    title,
    agent,
    outcome,
    flag,
    entries: [],
    time: summary.issuedAt,
  });
  return { ...row, glimpse: summary.glimpse };
}
