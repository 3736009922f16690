import type { Inspection } from '../core/inspection/inspector';
import { policyLines } from '../core/policies/policyLines';
import { ruleJson } from '../core/policies/ruleText';
import { timeJson, withList } from '../core/report/json';
import { summarise } from '../core/report/summary';
import { plainText } from '../core/text/marked';
import { visible } from '../core/text/visible';
import { formatDuration } from '../core/time';
import { detailOf } from '../core/timeline/detail';
import { TONES } from '../core/timeline/findings';
import { buildItems, type Item } from '../core/timeline/items';
import { describeNoDenials } from '../core/timeline/noDenials';
import { rowOf } from '../core/timeline/rows';
import { callIdOf } from '../core/timeline/randomSample';
import { selectRows } from '../core/timeline/selectRows';
import { formatTimeIn } from '../core/zones';
import { isProblem } from '../core/model/verdict';
import type { Options } from './options';
import { asLines, banner, paint, print } from './terminal';
import { printCsv, saveExcerpt } from './rowOutputs';

export async function timeline(
  inspection: Inspection,
  { denied, json, csv, excerpt, query, zone }: Options,
  isListed?: (item: Item) => boolean,
): Promise<number> {
  const all = buildItems(inspection);
  const items = isListed ? all.filter(isListed) : selectRows(all, query, inspection);
  if (csv) await printCsv(items, inspection, zone);
  else if (json) {
    const events = items.filter(({ kind }) => kind === 'event' || kind === 'hole' || kind === 'break');
    const problems = inspection.checks.filter(isProblem).map(({ message }) => message);
    const head = { verdict: inspection.verdict, problems, events: events.map(eventJson) };
    await print(
      withList(
        head,
        'calls',
        items.filter(({ kind }) => kind === 'call'),
        callJson,
      ),
    );
  } else {
    const isNarrowed = Object.entries(query).some(([name, value]) => value !== undefined && name !== 'deniedOnly');
    const whenNone = () =>
      isNarrowed
        ? 'No call passes these filters.'
        : denied
          ? describeNoDenials(all, inspection)
          : 'There are no calls.';
    await print(asLines(describe(items, inspection, denied, whenNone, zone)));
  }
  if (excerpt !== undefined) await saveExcerpt(items, inspection, excerpt, !json && !csv);
  return inspection.entries.some(({ verdict }) => verdict === 'invalid') ? 1 : 0;
}

function callJson(item: Item): object {
  const { rules = [], title, outcome, basis, verdict, reason, time, agent, flag } = item;
  return {
    id: callIdOf(item),
    tool: title,
    outcome,
    basis,
    verdict,
    reason: reason ?? null,
    rules: rules.map(ruleJson),
    time: timeJson(time),
    agent: agent ?? null,
    flag,
  };
}

function eventJson({ title, reason, time }: Item): object {
  return { event: title, reason: reason ?? null, time: timeJson(time) };
}

function* describe(
  items: readonly Item[],
  inspection: Inspection,
  explains: boolean | undefined,
  whenNone: () => string,
  zone?: string,
): Generator<string> {
  const { tone, headline } = summarise(inspection);
  yield banner(tone, inspection.verdict, headline);
  yield '';
  if (items.length === 0) yield whenNone();
  const widthOf = (texts: string[]): number =>
    texts.reduce((widest, { length }) => Math.min(32, Math.max(widest, length)), 0);
  const calls = items.filter(({ kind }) => kind === 'call' || kind === 'record');
  const [tools, outcomes] = [
    widthOf(calls.map(({ title }) => title)),
    widthOf(calls.map(({ outcome }) => outcome ?? '')),
  ];
  const clockWidth = formatTimeIn(0, zone).length;
  const hasReceipts = inspection.entries.length > 0;
  for (const item of items) {
    const {
      kind,
      time,
      title,
      outcome = '',
      basis = '',
      verdict,
      reason,
      flag,
      duration,
      glimpse,
      isDenial,
    } = rowOf(item, false);
    const clock = paint(
      'dim',
      (time === undefined ? '' : formatTimeIn(time, zone).replace(/\.\d+/, '')).padEnd(clockWidth),
    );
    const isTrouble = isDenial || outcome === 'failed' || verdict === 'invalid' || verdict === 'unverifiable';
    if (kind === 'event' || kind === 'hole' || kind === 'break')
      yield `${clock}  ${paint(kind === 'event' ? 'dim' : kind === 'hole' ? 'warning' : 'bad', `── ${title}${reason ? `: ${reason}` : ''}`)}`;
    else {
      const cells = [
        clock,
        paint('bold', title.padEnd(tools)),
        paint(isDenial ? 'bad' : 'neutral', outcome.padEnd(outcomes)),
        basis.padEnd(9),
      ];
      if (hasReceipts && verdict) cells.push(paint(TONES[verdict], verdict.padEnd(15)));
      yield [
        ...cells,
        paint(
          'dim',
          [duration !== undefined && formatDuration(duration), glimpse && visible(glimpse, 60)]
            .filter(Boolean)
            .join('  '),
        ),
      ].join('  ');
      const remark = [isTrouble && !(explains && isDenial) && reason, flag && `[${flag}]`].filter(Boolean).join(' ');
      if (remark) yield `${' '.repeat(clockWidth + 2)}↳ ${remark}`;
    }
    if (explains) yield* explanationOf(item, inspection);
  }
}

function* explanationOf(item: Item, inspection: Inspection): Generator<string> {
  const { answer, policy, stages, advice, snippets = [] } = detailOf(item, inspection);
  yield `  ${answer}`;
  if (policy) yield* policyLines(policy).map((line) => `    ${line}`);
  for (const { title, text, basis, facts = [] } of stages) {
    yield `    ${paint('bold', title)}: ${text}${basis ? paint('dim', ` (${basis})`) : ''}`;
    for (const { name, value } of facts) yield paint('dim', `      ${name}: ${visible(plainText(value), 200)}`);
  }
  for (const step of advice) yield `  → ${step}`;
  for (const { title, text } of snippets) yield* [paint('dim', `    # ${title}`), `    ${text}`];
  yield '';
}
