// protect-mcp's built-in policy: an entry for each tool, in a JSON file that also holds the gateway's settings.
import { parseTree, type Node } from 'jsonc-parser';
import { rfc8785 } from '../../../json/canonical';
import { findPath, isObject, membersOf, numberOf, type JsonObject } from '../../../json/value';
import type { Policy, PolicyFile, PolicyRule } from '../../../model/policy';
import { ruleId, withoutByteOrderMark } from '../../../policies/ruleText';
import { placeRange } from '../../../sources/lines';
import { splitReason } from '../reasons';
import { policyDigest } from './policyDigest';

/** The member of a tool's entry that each reason comes from. */
export const SETTINGS = new Map([
  ['policy_block', 'block'],
  ['rate_limit_exceeded', 'rate_limit'],
  ['requires_human_approval', 'require_approval'],
  ['tier_insufficient', 'min_tier'],
]);

/** Other JSON has a `tools` member too, such as an MCP server's capabilities. */
export function isJsonPolicy(value: JsonObject): boolean {
  const entries = Object.values(membersOf(value.tools));
  const hasSetting = (entry: unknown): boolean => [...SETTINGS.values()].some((name) => name in membersOf(entry));
  const isMarked =
    entries.some(hasSetting) || ['default_tier', 'policy_engine', 'signing'].some((name) => name in value);
  return isObject(value.tools) && entries.every(isObject) && isMarked;
}

export function jsonPolicy(label: string, file: PolicyFile, value: JsonObject): Policy {
  const { default_tier, policy_engine, external } = value;
  const tools = membersOf(value.tools);
  const digested = { tools, default_tier: default_tier || 'unknown', policy_engine: policy_engine || 'built-in' };
  let rules: Map<string, PolicyRule> | undefined;
  const byTool = () => (rules ??= new Map(entriesIn(file).map((rule) => [rule.name, rule])));
  return {
    kind: 'builtin',
    label,
    files: [file],
    digests: digestsOf(external ? { ...digested, external } : digested),
    parse: () => ({ rules: [...byTool().values()] }),
    rulesNamedBy({ call }) {
      const setting = SETTINGS.get(splitReason(call.signedReason ?? '').code);
      // A tool's own entry replaces the one for `*`. The two are not merged.
      const rule = byTool().get(call.title) ?? byTool().get('*');
      return rule && setting && membersOf(tools[rule.name])[setting] ? [rule] : [];
    },
  };
}

function digestsOf(digested: JsonObject): Policy['digests'] {
  const hasNoCanonicalForm = (leaf: unknown): boolean =>
    typeof leaf === 'string' ? !leaf.isWellFormed() : !Number.isFinite(numberOf(leaf) ?? 0);
  if (findPath(digested, hasNoCanonicalForm)) return new Map();
  return new Map([[policyDigest('builtin', [{ name: 'policy.json', text: rfc8785(digested) }]), 'exact']]);
}

function entriesIn(whole: PolicyFile): PolicyRule[] {
  const text = withoutByteOrderMark(whole.text);
  const nameOf = (member: Node): string => String(member.children?.[0]?.value);
  const tools = parseTree(text)?.children?.findLast((member) => nameOf(member) === 'tools');
  if (!tools) return [];
  // The file's other members can hold credentials. Blanking them leaves every rule in its place.
  const before = text.slice(0, tools.offset).replace(/\S/g, ' ');
  const file = { ...whole, text: before + text.slice(tools.offset, tools.offset + tools.length) };
  let [offset, position] = [0, { line: 0, column: 0 }];
  return (tools.children?.[1]?.children ?? []).map((member) => {
    const [start, end] = [member.offset, member.offset + member.length];
    const range = placeRange(position, text.slice(offset), { start: start - offset, end: end - offset });
    [offset, position] = [end, range.end];
    const own = text.slice(start, end);
    return { id: ruleId(file.name, own), name: nameOf(member), text: own, file, range, canStop: true };
  });
}
