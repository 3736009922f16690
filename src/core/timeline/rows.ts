import { isDenial } from '../model/calls';
import { checksOf, type Entry } from '../model/evidence';
import { tryParseJson } from '../json/parse';
import { rulePlace } from '../policies/ruleText';
import { glimpseOf } from '../text/glimpse';
import { listOf, visible } from '../text/visible';
import { isProblem, type Check } from '../model/verdict';
import type { Item } from './items';
import { marksOfItem } from './rowContent';
import type { Row } from './view';

export const NAME_LENGTH = 120;

/** Counting the marks can mean reading a response. */
export function rowOf(item: Item, countsMarks = true): Row {
  const { id, kind, time, duration, outcome, basis, verdict, response, activity } = item;
  const problem = item.check ? undefined : item.entries.map(firstProblem).find(Boolean);
  // A reason such as `cedar_allow` on every allowed row would bury those that matter.
  const isRoutine = !activity && (outcome === 'allowed' || outcome === 'ran' || outcome === 'observed');
  const rules = item.rules ? `${listOf(item.rules.map(rulePlace), 2)} · ` : '';
  const reason = problem?.message ?? (isRoutine ? undefined : item.reason && rules + item.reason);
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
    glimpse: item.check ? undefined : glimpseOfItem(item),
    marks: countsMarks ? marksOfItem(item) : undefined,
  };
}

export function firstProblem(entry: Entry): Check | undefined {
  if (entry.verdict !== 'invalid' && entry.verdict !== 'unverifiable') return undefined;
  const problems = checksOf(entry).filter(isProblem);
  return problems.find(({ state }) => state === 'fail') ?? problems[0];
}

function glimpseOfItem({ activity, entries: [entry] }: Item): string | undefined {
  if (!entry) return glimpseOfText(activity?.arguments);
  const supplied = entry.disclosures?.find(({ kind }) => kind === 'arguments')?.value;
  return glimpseOfText(supplied) ?? entry.summary?.glimpse;
}

function glimpseOfText(text: string | undefined): string | undefined {
  const document = tryParseJson(text);
  if (!text || !document || document.hasDuplicates) return text && visible(text, NAME_LENGTH);
  return glimpseOf(document.value).glimpse;
}
