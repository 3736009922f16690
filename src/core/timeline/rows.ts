import { isDenial } from '../model/calls';
import { checksOf, type Entry } from '../model/evidence';
import { tryParseJson } from '../json/parse';
import { readRange, unlessUnreadable, type Source } from '../sources/source';
import { glimpseOf } from '../text/glimpse';
import { countMarks, markBody, type Marks } from '../text/marked';
import { visible } from '../text/visible';
import { isProblem, type Check } from '../model/verdict';
import type { Item } from './items';
import type { Row } from './view';

export const NAME_LENGTH = 120;
/** A page of rows reads this much of each response at most. */
const MARKED_BYTES = 64 * 1024;

export function rowOf(item: Item): Row {
  const { id, kind, time, duration, outcome, basis, verdict, response, activity } = item;
  const problem = item.check ? undefined : item.entries.map(firstProblem).find(Boolean);
  // A reason such as `cedar_allow` on every allowed row would bury those that matter.
  const isRoutine = !activity && (outcome === 'allowed' || outcome === 'ran' || outcome === 'observed');
  const reason = problem?.message ?? (isRoutine ? undefined : item.reason);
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
    ...(item.check ? {} : contentOf(item)),
  };
}

export function firstProblem(entry: Entry): Check | undefined {
  if (entry.verdict !== 'invalid' && entry.verdict !== 'unverifiable') return undefined;
  const problems = checksOf(entry).filter(isProblem);
  return problems.find(({ state }) => state === 'fail') ?? problems[0];
}

function contentOf({ activity, entries, responseFile }: Item): { glimpse?: string; marks?: Marks } {
  if (activity) {
    const texts = [activity.arguments, activity.result].filter((text) => text !== undefined);
    const glimpse = entries[0] ? entries[0].summary?.glimpse : glimpseOfText(activity.arguments);
    return { glimpse, marks: countMarks(texts.flatMap(markBody)) };
  }
  const { summary, disclosures } = entries[0] ?? {};
  const supplied = disclosures?.find(({ kind }) => kind === 'arguments')?.value;
  return {
    glimpse: glimpseOfText(supplied) ?? summary?.glimpse,
    marks: sumMarks(summary?.marks, responseFile && marksIn(responseFile)),
  };
}

function marksIn(response: Source): Marks | undefined {
  if (response.size > MARKED_BYTES) return undefined;
  return unlessUnreadable(undefined, () => countMarks(markBody(readRange(response).toString())));
}

function sumMarks(a: Marks | undefined, b: Marks | undefined): Marks | undefined {
  if (!a || !b) return a ?? b;
  return {
    quotes: a.quotes + b.quotes,
    redactions: a.redactions + b.redactions,
    removed: a.removed + b.removed,
    tags: a.tags + b.tags,
  };
}

function glimpseOfText(text: string | undefined): string | undefined {
  const document = tryParseJson(text);
  if (!text || !document || document.hasDuplicates) return text && visible(text, NAME_LENGTH);
  return glimpseOf(document.value).glimpse;
}
