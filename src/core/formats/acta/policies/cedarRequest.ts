// The request that protect-mcp puts to Cedar for a call.
import type { CedarValueJson, Context } from '@cedar-policy/cedar-wasm/nodejs';
import { sha256Hex } from '../../../bytes';
import { isObject } from '../../../json/value';
import type { RecordedCall } from '../../../model/policy';
import type { CedarQuestion } from '../../../policies/cedarEvaluator';
import { gateOf } from './gate';

/** The members of the context that come from the gateway. All others come from the arguments. */
export const GATEWAY_CONTEXT = ['tier', 'hook_event'];

const NO_ARGUMENTS = sha256Hex('{}');
const ESCAPES = ['__entity', '__extn', '__expr'];

export interface RebuiltRequest extends CedarQuestion {
  /** The arguments held values that Cedar cannot take, on which versions before 0.31 fail. */
  wasCleaned: boolean;
}

export function rebuildRequest(recorded: RecordedCall): RebuiltRequest {
  const { hook, isProxy, agent, tier: signedTier } = gateOf(recorded);
  const tier = (hook ? undefined : signedTier) ?? 'unknown';
  const text = isProxy || recorded.argumentsDigest === NO_ARGUMENTS ? '{}' : recorded.arguments;
  const given: unknown = text === undefined ? undefined : JSON.parse(text);
  let wasCleaned = false;
  const input = isObject(given) ? (cleaned(given, () => (wasCleaned = true)) as Context) : undefined;

  const context: Context = { tier, ...(hook && { hook_event: hook }), ...input };
  if (input && Object.keys(input).length > 0) context.input = input;
  // Without a hook or a proxy, it was the one-shot `evaluate` command.
  if (!hook && typeof input?.command === 'string') context.command_pattern ??= input.command;
  const principal = { type: 'Agent', id: agent ?? tier };
  const request = {
    principal,
    action: { type: 'Action', id: 'MCP::Tool::call' },
    resource: { type: 'Tool', id: recorded.call.title },
    context,
    entities: [{ uid: principal, attrs: { tier, ...(agent && { agent_id: agent }) }, parents: [] }],
  };
  const outline = JSON.stringify([agent, tier, request.resource.id, ...GATEWAY_CONTEXT.map((name) => context[name])]);
  return { request, outline, isComplete: input !== undefined, wasCleaned };
}

/** As protect-mcp cleans arguments from 0.31. */
function cleaned(value: unknown, onChange: () => void): CedarValueJson {
  if (typeof value === 'number' && !(Number.isInteger(value) && Math.abs(value) < 2 ** 63)) {
    onChange();
    return String(value);
  }
  if (typeof value !== 'object' || value === null) return value as CedarValueJson;
  const members = Object.entries(value);
  const kept = members.filter(([name, child]) => child !== null && !ESCAPES.includes(name));
  if (kept.length < members.length) onChange();
  const children = kept.map(([name, child]) => [name, cleaned(child, onChange)] as const);
  return Array.isArray(value) ? children.map(([, child]) => child) : Object.fromEntries(children);
}
