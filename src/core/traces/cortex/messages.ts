import { tryParseJson } from '../../json/parse';
import { isObject } from '../../json/value';
import { unquoted } from '../../text/quote';
import type { HeldCall } from './exportFacts';

/** The fixed openings of the errors that Cortex and Shield write about one call. */
const CALL_ERRORS = {
  blocked: 'shield: tool call blocked',
  unavailable: 'shield: tool-call safety scan unavailable',
  approval: 'cortex: tool call requires approval',
  rejected: 'rejected by ',
  'negative-ttl': 'approval TTL is negative (',
  'unknown-tool': 'unknown tool "',
  allowlist: 'tool is outside the prepared allowlist',
  'withheld-denial': 'cortex: tool denied',
  'withheld-failure': 'cortex: tool execution failed',
} as const;

export const RUN_ERRORS = {
  blocked: 'cortex: content blocked by publication policy',
  unavailable: 'cortex: publication policy unavailable',
  limit: 'cortex: publication byte limit exceeded',
  rejected: 'checkpoint rejected',
  expired: 'cortex: suspension expired',
} as const;

/** Why Shield could not scan. */
export const SENTINELS = {
  tenant: 'shield: tenant is required',
  'no-profile': 'shield: no safety profile configured',
  'invalid-profile': 'shield: safety profile is invalid',
  size: 'shield: input exceeds the scan size limit',
  input: 'shield: invalid scan input',
} as const;

const RESUMED = 'cortex: resumed tool authorization: ';
export const CHECKPOINT_REASON = 'tool call requires approval: ';
export const OPENINGS: readonly string[] = [RESUMED, ...Object.values(CALL_ERRORS), ...Object.values(RUN_ERRORS)];

/** What an error text says of itself. A tool can return the same words. */
export interface ErrorClaim {
  kind: keyof typeof CALL_ERRORS | 'other';
  text: string;
  /** What follows the fixed opening. */
  detail: string;
  /** It speaks of the authorisation that follows an approval. */
  isResumed: boolean;
}

function findOpening<Kind extends string>(openings: Record<Kind, string>, text: string): Kind | undefined {
  return (Object.keys(openings) as Kind[]).find((kind) => {
    const opening = openings[kind];
    return text.startsWith(opening) && (/\W$/.test(opening) || [undefined, ':'].includes(text[opening.length]));
  });
}

export function readClaim(text: string): ErrorClaim {
  const isResumed = text.startsWith(RESUMED);
  const inner = isResumed ? text.slice(RESUMED.length) : text;
  const opening = findOpening(CALL_ERRORS, inner);
  // Cortex always follows the reviewer's name with a reason. Git's “rejected by remote” has none.
  const kind = opening === 'rejected' && !inner.includes(': ') ? undefined : opening;
  const detail = kind ? inner.slice(CALL_ERRORS[kind].length).replace(/^: /, '') : inner;
  return { kind: kind ?? 'other', text, detail, isResumed };
}

export function runErrorOf(text: string | undefined): keyof typeof RUN_ERRORS | undefined {
  return findOpening(RUN_ERRORS, text ?? '');
}

export function sentinelOf(text: string | undefined): keyof typeof SENTINELS | undefined {
  return findOpening(SENTINELS, text ?? '');
}

const PAYLOAD = /^(?:<untrusted_content source="[\w.-]+">\n)?\{\s*"error"\s*:/;

/** The text of `{"error":"TEXT"}`, the one form in which Cortex stores both denials and failures. */
export function payloadError(result: string | undefined): string | undefined {
  if (result === undefined || !PAYLOAD.test(result)) return undefined;
  const document = tryParseJson(unquoted(result));
  if (!document || document.hasDuplicates || !isObject(document.value)) return undefined;
  const { error, ...others } = document.value;
  return typeof error === 'string' && Object.keys(others).length === 0 ? error : undefined;
}

/** Splits `WHO: REASON`. */
export function readRejection(detail: string): { by: string; reason?: string } {
  const colon = detail.indexOf(': ');
  return colon < 0 ? { by: detail } : { by: detail.slice(0, colon), reason: detail.slice(colon + 2) };
}

/** Splits a checkpoint's `NAME (NOTE), NAME2`. A note can hold commas and brackets of its own. */
export function readHeldCalls(reason: string | undefined): HeldCall[] {
  if (!reason?.startsWith(CHECKPOINT_REASON)) return [];
  const list = reason.slice(CHECKPOINT_REASON.length);
  const items: string[] = [];
  let depth = 0;
  let start = 0;
  for (const { 0: mark, index } of list.matchAll(/[()]|, /g)) {
    if (mark !== ', ') depth = Math.max(0, depth + (mark === '(' ? 1 : -1));
    else if (depth === 0) {
      items.push(list.slice(start, index));
      start = index + mark.length;
    }
  }
  return [...items, list.slice(start)].filter(Boolean).map((item) => {
    const bracket = item.indexOf(' (');
    return bracket < 0
      ? { tool: item }
      : { tool: item.slice(0, bracket), note: item.slice(bracket + 2).replace(/\)$/, '') };
  });
}
