import type { Policy, PolicyFile } from '../../../model/policy';
import { parseCedar, type CedarRule } from '../../../policies/cedarRules';
import { listedRules, splitReason } from '../reasons';
import { cedarReplayer } from './cedarReplay';
import { cedarDigests, inNameOrder } from './policyDigest';

export function cedarPolicy(label: string, unsorted: readonly PolicyFile[]): Policy {
  const files = inNameOrder(unsorted);
  let parsed: ReturnType<typeof parseCedar> | undefined;
  const parse = () => (parsed ??= parseCedar(files));
  const policy: Policy = {
    kind: 'cedar',
    label,
    files,
    digests: cedarDigests(files),
    parse,
    rulesNamedBy({ call }) {
      const { code, detail } = splitReason(call.signedReason ?? '');
      if (code !== 'cedar_deny' || !detail) return [];
      const forbids = parse().rules.filter(({ canStop }) => canStop);
      const numbers = listedRules(detail)?.ids;
      return numbers ? forbids.filter(({ number }) => numbers.includes(number)) : spelledOutIn(detail, forbids);
    },
    replayer: () => cedarReplayer(policy),
  };
  return policy;
}

/**
 * From 0.31 a denial gives `ID: REASON` for each rule, joined by `; `. Either part may hold those separators itself,
 * so the detail is read against the rules that the policy has.
 */
function spelledOutIn(detail: string, forbids: readonly CedarRule[]): CedarRule[] {
  const found = new Set<CedarRule>();
  for (let rest = `${detail}; `; rest;) {
    const startsWith = (id: string): boolean => rest.startsWith(`${id}: `) || rest.startsWith(`${id}; `);
    // A rule that repeats an earlier rule's @id goes by its number, so the first with a name is the one meant.
    const rule = forbids.find(({ name }) => startsWith(name)) ?? forbids.find(({ number }) => startsWith(number));
    if (rule) found.add(rule);
    const id = rule ? (startsWith(rule.name) ? rule.name : rule.number) : '';
    const whole = `${id}: ${rule?.json.annotations?.reason}; `;
    rest = rest.slice(rest.startsWith(whole) ? whole.length : rest.indexOf('; ', id.length) + 2);
  }
  return forbids.filter((rule) => found.has(rule));
}
