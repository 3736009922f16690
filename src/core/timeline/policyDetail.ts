// The rule behind a refusal, and how far it is proved.
import type { Entry } from '../model/evidence';
import type { Grounds, Policy, PolicyRule } from '../model/policy';
import {
  groundsOf,
  policyFormatOf,
  recordedCallOf,
  type PolicyInForce,
  type PolicyShelf,
} from '../policies/policyShelf';
import type { PolicyDetail, QuotedRule } from '../policies/policyViews';
import { rulePlace } from '../policies/ruleText';
import { listOf, visible } from '../text/visible';
import type { Item } from './items';

const QUOTED_RULES = 10;
const QUOTED_LINES = 40;

/** A PolicyDetail, with what Go to Rule opens. */
interface PolicyFinding extends Pick<PolicyDetail, 'standing' | 'text' | 'advice'> {
  rules?: { rule: PolicyRule; message?: string }[];
  policy?: Policy;
}

export function policyDetailOf(item: Item, shelf: PolicyShelf): PolicyDetail | undefined {
  const finding = findingFor(item, shelf);
  if (!finding) return undefined;
  const { standing, text, advice, rules = [], policy } = finding;
  const canOpen = rules.length === 0 && policy?.files[0]?.path !== undefined;
  return { standing, text, advice, canOpen, rules: rules.slice(0, QUOTED_RULES).map(quote) };
}

/** The quoted rule at an index or, where there is none, the policy's first file. */
export function policyTargetOf(item: Item, shelf: PolicyShelf, index: number): PolicyRule | string | undefined {
  const { rules, policy } = findingFor(item, shelf) ?? {};
  return rules?.[index]?.rule ?? policy?.files[0]?.path;
}

function findingFor({ entries: [entry], kind }: Item, shelf: PolicyShelf): PolicyFinding | undefined {
  const grounds = entry && kind === 'call' ? groundsOf(entry) : undefined;
  if (!entry || !grounds) return undefined;
  const inForce = shelf.inForce(entry);
  return inForce ? withPolicy(entry, grounds, inForce, shelf) : withoutPolicy(entry, shelf);
}

function withoutPolicy(entry: Entry, shelf: PolicyShelf): PolicyFinding {
  const kind = policyFormatOf(entry)?.kindFor(recordedCallOf(entry));
  const others = shelf.all.filter((policy) => policy.kind === kind);
  const [policy] = others;
  if (!policy) {
    const text = 'The receipt names its policy by a digest, and no such policy was found.';
    return {
      standing: 'absent',
      text,
      advice: 'To see the rule, put the policy in the workspace, add it to the timeline, or give it with --policy.',
    };
  }
  return {
    standing: 'changed',
    text: `The policy has changed since this call, or is another one: ${policy.label} does not have the digest that the receipt names. No rule is claimed.`,
    advice: 'To see the rule, restore the policy as it was then, or add a copy of that version.',
    policy,
  };
}

function withPolicy(entry: Entry, grounds: Grounds, inForce: PolicyInForce, shelf: PolicyShelf): PolicyFinding {
  const { policy } = inForce;
  const { standing, text } = proofOf(entry, inForce);
  const without = (why: string, advice?: string): PolicyFinding => ({
    standing,
    text: `${why} ${text}`,
    advice,
    policy,
  });
  if (grounds === 'unpermitted')
    return without('No rule forbids the call, and none permits it.', 'To allow it, add a permit rule.');
  const { problem } = policy.parse();
  if (problem) return { ...without(`The rules cannot be read: ${problem}.`), standing: 'unproved' };
  if (grounds === 'named') {
    const rules = shelf.rulesOf(entry)?.map((rule) => ({ rule }));
    if (!rules) return { ...without('The receipt’s reason names no rule of this policy.'), standing: 'unproved' };
    const more =
      rules.length > QUOTED_RULES
        ? ` Also: ${listOf(rules.slice(QUOTED_RULES).map(({ rule }) => rulePlace(rule)))}.`
        : '';
    return { standing, text: text + more, rules };
  }
  const { failures = [], lacksArguments } = policy.replayer?.()(recordedCallOf(entry), policy) ?? {};
  if (failures.length > 0) {
    const found = 'The receipt does not say which rule failed. A replay of the call found it, and nobody signed that.';
    return { standing: 'replayed', text: `${found} ${text}`, rules: failures };
  }
  const untold = 'The receipt does not say which rule failed, and a replay';
  const finding = lacksArguments
    ? without(`${untold} needs the call’s arguments.`, policyFormatOf(entry)?.argumentsAdvice)
    : without(`${untold} finds none.`);
  return { ...finding, standing: 'unproved' };
}

function proofOf({ verdict, summary }: Entry, { policy: { label }, match }: PolicyInForce): PolicyFinding {
  if (match === 'short') {
    return {
      standing: 'unproved',
      text: `It is likely that ${label} decided, but the receipt’s digest is too short to prove it.`,
    };
  }
  const has = `The policy in ${label}${match === 'line-ends' ? ', apart from its line ends,' : ''} has the digest that`;
  if (verdict === 'verified') return { standing: 'proved', text: `${has} this verified receipt signs.` };
  if (summary?.signing !== 'signed')
    return { standing: 'unproved', text: `${has} the record names, but nothing signs that.` };
  const doubt = verdict === 'self-consistent' ? 'you have not trusted its key' : `the receipt is ${verdict}`;
  return { standing: 'unproved', text: `${has} the receipt names, but ${doubt}.` };
}

function quote({ rule, message }: { rule: PolicyRule; message?: string }): QuotedRule {
  const { line, column } = rule.range.start;
  const [first = '', ...rest] = rule.text.split(/\r?\n/);
  // The first line starts at the rule, so the others lose as much of their indentation.
  const indent = new RegExp(`^[ \\t]{0,${Math.min(column, 200)}}`);
  const lines = [first, ...rest.slice(0, QUOTED_LINES - 1).map((text) => text.replace(indent, ''))];
  return {
    name: visible(rule.name, 120),
    place: rulePlace(rule),
    line: line + 1,
    lines: lines.map((text) => visible(text.replaceAll('\t', '  '), 1000)),
    omittedLines: rest.length + 1 - lines.length,
    failure: message,
  };
}
