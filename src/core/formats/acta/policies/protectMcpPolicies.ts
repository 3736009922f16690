// The policies that protect-mcp decides by: Cedar files, its own JSON, or a published bundle of either.
import { tryParseJson } from '../../../json/parse';
import { itemsOf, membersOf, textOf, type JsonObject } from '../../../json/value';
import type { Policy, PolicyFile, PolicyFormat } from '../../../model/policy';
import { startsAsCedar } from '../../../policies/cedarRules';
import { withoutByteOrderMark } from '../../../policies/ruleText';
import { visible } from '../../../text/visible';
import { listedRules, NO_PERMIT, splitReason } from '../reasons';
import { cedarPolicy } from './cedarPolicy';
import { gateOf } from './gate';
import { isJsonPolicy, jsonPolicy, SETTINGS } from './jsonPolicy';
import { isRecomputable } from './policyDigest';

const BUNDLE = 'acta.policy-bundle.v1';
const MARKER = /"tools"\s*:\s*\{|"acta\.policy-bundle|\b(permit|forbid)\s*\(/;
const KINDS = new Map<unknown, string>([
  ['cedar', 'cedar'],
  ['built-in', 'builtin'],
]);

export const protectMcpPolicies: PolicyFormat = {
  fileNames: ['*.cedar', 'protect-mcp.json'],
  usualFolders: ['cedar', 'policies', '.'],
  mayBePolicy: (start) => isInCedarFolder(start) || MARKER.test(start.text),
  isPolicy(file) {
    const value = objectIn(file);
    return value ? value.schema === BUNDLE || isJsonPolicy(value) : isInCedarFolder(file) || startsAsCedar(file.text);
  },
  read(files) {
    const together = files.filter(isInCedarFolder);
    const folder = together.length > 1 ? [cedarPolicy(`${labelOf(together[0]?.folder ?? '')}/`, together)] : [];
    return [...folder, ...files.flatMap(readAlone)];
  },
  kindFor(recorded) {
    const { code } = splitReason(recorded.call.signedReason ?? '');
    return (
      KINDS.get(gateOf(recorded).engine) ??
      (code.startsWith('cedar_') ? 'cedar' : SETTINGS.has(code) ? 'builtin' : undefined)
    );
  },
  groundsOf({ call: { signedReason, policyDigest } }) {
    if (!signedReason || !isRecomputable(policyDigest)) return undefined;
    const { code, detail } = splitReason(signedReason);
    if (code === 'cedar_policy_errored') return 'failed';
    if (code !== 'cedar_deny') return SETTINGS.has(code) ? 'named' : undefined;
    return detail === NO_PERMIT || listedRules(detail)?.ids.length === 0 ? 'unpermitted' : 'named';
  },
  argumentsAdvice: 'Add the hook events that were sent to protect-mcp, or its calls log. They hold the arguments.',
};

function isInCedarFolder({ name }: Pick<PolicyFile, 'name'>): boolean {
  return name.endsWith('.cedar');
}

function objectIn({ text }: Pick<PolicyFile, 'text'>): JsonObject | undefined {
  const document = /^\s*\{/.test(text) ? tryParseJson(withoutByteOrderMark(text)) : undefined;
  return document && membersOf(document.value);
}

function labelOf(path: string): string {
  return visible(path.split(/[\\/]/).at(-1) ?? '', 120);
}

function readAlone(file: PolicyFile): Policy[] {
  const [label, value] = [labelOf(file.name), objectIn(file)];
  if (!value) return [cedarPolicy(label, [file])];
  if (value.schema !== BUNDLE) return isJsonPolicy(value) ? [jsonPolicy(label, file, value)] : [];
  // The hashes that a bundle states prove nothing, so its digest is recomputed from the contents.
  const files = itemsOf(value.files).map((item) => {
    const { name, content } = membersOf(item);
    return { name: textOf(name) ?? '', folder: file.name, text: textOf(content) ?? '' };
  });
  if (value.engine === 'cedar') return [cedarPolicy(label, files)];
  return files.flatMap((inner) => {
    const settings = objectIn(inner);
    return settings && isJsonPolicy(settings) ? [jsonPolicy(label, inner, settings)] : [];
  });
}
