// Joins receipts and unsigned activity into one list of calls and events, on evidence alone.
import { isDenial, UNNAMED_TOOL, type Activity, type Basis, type Outcome } from '../model/calls';
import { isAuthentic } from '../model/witnesses';
import { signatureHolds, type Entry, type Origin } from '../model/evidence';
import type { PolicyRule } from '../model/policy';
import { getOrAdd, groupBy } from '../collections';
import type { Inspection } from '../inspection/inspector';
import { digestResponse, type Candidate } from '../responses/candidates';
import { responseResultOf, signedResultDigest, type Coverage } from '../responses/coverage';
import { textSource, type Source } from '../sources/source';
import type { Check, Verdict } from '../model/verdict';
import { chainRowsBefore } from './chainRows';
import { addReceipts, foldContinuations, settle } from './continuations';
import type { ResponseState, Row } from './view';

/** A row before it is drawn. Its strings are raw. */
export interface Item {
  id: string;
  kind: Exclude<Row['kind'], 'group'>;
  title: string;
  /** A decision comes before its result. */
  entries: Entry[];
  /** The later receipt that gave the call its outcome, where the first did not. */
  settledBy?: Entry;
  activity?: Activity<Origin>;
  /** How the activity's result is bound by one of the receipts. */
  boundAs?: Candidate;
  time?: number;
  duration?: number;
  agent?: string;
  run?: string;
  outcome?: Outcome;
  basis?: Basis;
  verdict?: Verdict;
  reason?: string;
  flag?: string;
  response?: ResponseState;
  responseFile?: Source;
  /** The rules that stopped the call, from a policy whose digest matches. */
  rules?: PolicyRule[];
  /** For a hole or a break, which lies before its one entry: the check that found it. */
  check?: Check;
}

/** In time order. Whatever has no time stays behind what came before it. */
export function buildItems({ entries, companions, activities, coverage, holes, policies }: Inspection): Item[] {
  const distinct = entries.filter((entry) => !entry.copyOf);
  const receipts = pairResults(foldContinuations(distinct.map((entry) => itemOf(entry, coverage))));
  const items = [withoutRepeats(companions, receipts, coverage), ...joinByDigest(receipts, activities)];
  const sorted = items
    .flatMap((list) => {
      let time = list.find((item) => item.time !== undefined)?.time ?? Number.MAX_VALUE;
      return list.map((item) => ({ item, time: (time = item.time ?? time) }));
    })
    .sort((a, b) => a.time - b.time);
  for (const { item } of policies.all.length > 0 ? sorted : [])
    item.rules = item.entries[0] && policies.rulesOf(item.entries[0]);
  const holeBefore = new Map(holes.map((hole) => [hole.next.copyOf ?? hole.next, hole]));
  return sorted.flatMap(({ item }) => [...chainRowsBefore(item, holeBefore), item]);
}

export function itemOf(entry: Entry, coverage: Coverage): Item {
  const { summary, verdict } = entry;
  const call = summary && (entry.disclosures ?? []).reduce((known, { call }) => ({ ...known, ...call }), summary.call);
  return {
    id: entry.id,
    kind: call && call.role !== 'other' ? 'call' : 'record',
    title: call?.title ?? `Unreadable record ${entry.ordinal + 1}`,
    entries: [entry],
    activity: undefined,
    time: summary?.issuedAt,
    duration: undefined,
    agent: call?.agent,
    run: call?.run,
    outcome: call?.outcome,
    basis: signatureHolds(entry) && !call?.isInferred ? 'signed' : 'inferred',
    verdict,
    reason: call?.reason,
    flag: call?.flag,
    response: responseStateOf(entry, coverage),
    responseFile: coverage.results.get(entry)?.source,
  };
}

const RESPONSE_STATES = {
  match: 'matched',
  'part-match': 'partial',
  ambiguous: 'partial',
  missing: 'missing',
} as const;

function responseStateOf(entry: Entry, coverage: Coverage): ResponseState | undefined {
  const result = responseResultOf(entry, coverage);
  if (result) return RESPONSE_STATES[result];
  return signedResultDigest(entry) ? 'awaited' : undefined;
}

const callOf = ({ entries }: Item) => entries[0]?.summary?.call;

/** References can repeat, so each result takes the earliest decision that is still open. */
function pairResults(items: Item[]): Item[] {
  const results = items.filter((item) => callOf(item)?.role === 'result');
  if (results.length === 0) return items;
  const byTime = (a: Item, b: Item): number => (a.time ?? 0) - (b.time ?? 0);
  const keyOf = (item: Item, reference: string | undefined): string | undefined =>
    reference && `${reference}\n${item.agent}\n${item.entries[0]?.summary?.issuer}`;
  const decisions = items.filter((item) => callOf(item)?.role === 'decision' && item.outcome !== 'observed');
  // A retry shares its references with the refusal before it, and the result belongs to the one that was let through.
  decisions.sort((a, b) => Number(b.outcome !== 'allowed') - Number(a.outcome !== 'allowed') || byTime(b, a));
  const paired = new Set<Item>();
  for (const by of ['invocation', 'action'] as const) {
    const open = groupBy(decisions, (item) => (paired.has(item) ? undefined : keyOf(item, callOf(item)?.[by])));
    for (const result of results.filter((item) => !paired.has(item)).sort(byTime)) {
      const waiting = open.get(keyOf(result, callOf(result)?.[by]) ?? '');
      const decision = waiting?.at(-1);
      const [own, other] = [callOf(result)?.invocation, decision && callOf(decision)?.invocation];
      if (!decision || (own && other && own !== other)) continue;
      waiting?.pop();
      paired.add(decision).add(result);
      absorb(decision, result);
    }
  }
  return items.filter((item) => !paired.has(item) || callOf(item)?.role === 'decision');
}

function absorb(decision: Item, result: Item): void {
  addReceipts(decision, result);
  decision.response = result.response ?? decision.response;
  decision.responseFile = result.responseFile ?? decision.responseFile;
  if (decision.time !== undefined && (result.time ?? -Infinity) >= decision.time)
    decision.duration = (result.time ?? 0) - decision.time;
  if (isDenial(result.outcome) && !isDenial(decision.outcome)) settle(decision, result);
  else if (decision.outcome === 'allowed' || decision.outcome === 'awaiting-approval')
    decision.outcome = result.outcome === 'failed' ? 'failed' : 'ran';
  else if (!isDenial(result.outcome)) decision.flag ??= 'a result was recorded all the same';
}

/** A decision log repeats the calls that the receipts beside it tell of. */
function withoutRepeats(companions: readonly Entry[], receipts: readonly Item[], coverage: Coverage): Item[] {
  if (companions.length === 0) return [];
  const keyOf = ({ summary }: Entry): string | undefined =>
    summary?.call.invocation && `${summary.call.invocation}\n${summary.call.outcome}`;
  const told = groupBy(
    receipts.flatMap((item) => item.entries),
    keyOf,
  );
  return companions
    .filter((entry) => !entry.copyOf && !told.get(keyOf(entry) ?? '')?.pop())
    .map((entry) => itemOf(entry, coverage));
}

/** A result joins a receipt only where the digest singles out one of each: many calls return the same thing. */
function joinByDigest(receipts: Item[], activities: readonly Activity<Origin>[]): [Item[], Item[]] {
  const items = activities.map((activity): Item => {
    const { id, kind, title, time, duration, agent, run, outcome, basis, reason, flag } = activity;
    return {
      id: `a${id}`,
      kind,
      title,
      entries: [],
      activity,
      time,
      duration,
      agent,
      run,
      outcome,
      basis,
      verdict: 'unsigned',
      reason,
      flag,
    };
  });
  const digestOf = (item: Item): string | undefined =>
    item.entries.filter(isAuthentic).map(signedResultDigest).findLast(Boolean);
  const bound = items.length > 0 ? groupBy(receipts, digestOf) : new Map<string, Item[]>();
  if (bound.size === 0) return [receipts, items];
  const wanted = new Set(bound.keys());
  const matches = new Map<string, { item: Item; candidate: Candidate }[]>();
  for (const item of items) {
    const [candidate] = item.activity?.result ? digestResponse(textSource('result', item.activity.result), wanted) : [];
    if (candidate && candidate.result !== 'ambiguous')
      getOrAdd(matches, candidate.digest, () => []).push({ item, candidate });
  }
  const joined = new Set<Item>();
  for (const [digest, [match, ...more]] of matches) {
    const [receipt, ...others] = bound.get(digest) ?? [];
    if (!match || !receipt || more.length + others.length > 0) continue;
    bind(match.item, receipt, match.candidate);
    joined.add(receipt);
  }
  return [receipts.filter((item) => !joined.has(item)), items];
}

/** The digest covers the result alone. A row with a receipt's verdict shows nothing else from the export as fact. */
function bind(item: Item, receipt: Item, boundAs: Candidate): void {
  const isNamed = receipt.title !== UNNAMED_TOOL;
  const disagrees = (isNamed && item.title !== receipt.title) || (isDenial(receipt.outcome) && !isDenial(item.outcome));
  const outcome = isDenial(receipt.outcome) ? receipt.outcome : item.outcome;
  Object.assign(item, {
    entries: receipt.entries,
    verdict: receipt.verdict,
    boundAs,
    outcome,
    title: receipt.title,
    agent: receipt.agent,
    time: receipt.time,
    duration: receipt.duration,
    reason: isDenial(receipt.outcome) ? receipt.reason : item.reason,
    flag: disagrees ? 'the export disagrees with the receipt' : (item.flag ?? receipt.flag),
    basis: receipt.basis === 'signed' && receipt.outcome === outcome ? 'signed' : item.basis,
    response: receipt.response === 'awaited' ? RESPONSE_STATES[boundAs.result] : receipt.response,
  } satisfies Partial<Item>);
}
