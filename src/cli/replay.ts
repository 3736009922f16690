import { groupBy } from '../core/collections';
import type { Inspection } from '../core/inspection/inspector';
import { InputError } from '../core/limits';
import type { Policy, Replayer } from '../core/model/policy';
import { Pace } from '../core/pace';
import { policiesNamed } from '../core/policies/policyFiles';
import { POLICY_FORMATS, PolicyShelf } from '../core/policies/policyShelf';
import type { ReplayChange } from '../core/policies/policyViews';
import { ruleJson } from '../core/policies/ruleText';
import { withList } from '../core/report/json';
import { summarise } from '../core/report/summary';
import { unlessUnreadable } from '../core/sources/source';
import { formatCount, plural, visible } from '../core/text/visible';
import { buildItems } from '../core/timeline/items';
import {
  CHANGE_LABELS,
  decidedCalls,
  describeReplay,
  replayCalls,
  type ReplayedCall,
} from '../core/timeline/replayCalls';
import { rowOf } from '../core/timeline/rows';
import { misuse, type Options } from './options';
import { asLines, banner, paint, print } from './terminal';

export async function replay(inspection: Inspection, options: Options): Promise<number> {
  const [policy, replayer] = policyToReplay(options.policy ?? []);
  const shelf = new PolicyShelf([policy, ...inspection.policies.all]);
  const decided = decidedCalls(buildItems(inspection));
  if (decided.length === 0) throw new InputError('There is no decision here that a policy can be replayed on.');
  const calls = await replayCalls(decided, replayer, ({ entry }) => shelf.inForce(entry)?.policy, new Pace());
  await print(
    options.json
      ? withList({ verdict: inspection.verdict, signed: false }, 'calls', calls, replayedJson)
      : asLines(describe(calls, policy, inspection)),
  );
  noteIfAlone(policy);
  return inspection.verdict === 'invalid' ? 1 : 0;
}

/** A gateway can read a folder as one policy. One file of it then seems to deny all that the others permit. */
function noteIfAlone({ label, kind, files: [only, ...others] }: Policy): void {
  if (!only?.path || others.length > 0) return;
  const whole = unlessUnreadable([], () => policiesNamed(only.folder, POLICY_FORMATS)).find(
    (policy) => policy.kind === kind && policy.files.length > 1 && policy.files.some(({ path }) => path === only.path),
  );
  if (!whole) return;
  const rest = plural(whole.files.length - 1, 'other policy file');
  process.stderr.write(
    `${label} was replayed alone, without the ${rest} beside it. To replay them together, give the folder.\n`,
  );
}

function policyToReplay([path, ...others]: readonly string[]): [Policy, Replayer] {
  if (path === undefined || others.length > 0) throw misuse('replay takes one --policy.');
  const policy = policiesNamed(path, POLICY_FORMATS).find(({ replayer }) => replayer);
  if (!policy?.replayer) throw new InputError(`${visible(path)} cannot be replayed: only a Cedar policy can.`);
  const { problem } = policy.parse();
  if (problem) throw new InputError(`${visible(path)} cannot be read: ${problem}.`);
  return [policy, policy.replayer()];
}

function replayedJson({ item, entry, recorded, replayed: { decision, rules, why } }: ReplayedCall): object {
  return { id: entry.id, tool: item.title, recorded, replayed: decision, rules: rules.map(ruleJson), why };
}

function* describe(calls: readonly ReplayedCall[], policy: Policy, inspection: Inspection): Generator<string> {
  const { tone, headline } = summarise(inspection);
  yield banner(tone, inspection.verdict, headline);
  yield '';
  yield `${paint('bold', `Replay of ${policy.label}, not signed:`)} ${describeReplay(calls)}`;
  const groups = groupBy(calls, ({ change }) => change);
  for (const [change, label] of Object.entries(CHANGE_LABELS)) {
    const group = groups.get(change as ReplayChange);
    if (!group) continue;
    yield '';
    yield paint('bold', `${label} (${formatCount(group.length)})`);
    for (const { item, replayed } of group) {
      const { title, glimpse = '' } = rowOf(item);
      yield `  ${title}  ${paint('dim', visible(glimpse, 80))}`;
      if (replayed.why) yield `    ↳ ${replayed.why}`;
    }
  }
}
