import { bareDigest, prefixedDigest, sha256Hex } from '../../bytes';
import { ASQAV, NUMBERS, ORDERS, writeJson } from '../../json/canonical';
import { countOf, isObject, numberOf, type JsonObject } from '../../json/value';
import { cite, listOf } from '../../text/visible';
import { parseTime } from '../../time';
import { fail, note, pass, unchecked, type Check } from '../../model/verdict';

export const GENESIS = '0'.repeat(64);

const REQUIRED = [
  'type',
  'issued_at',
  'issuer_id',
  'action_ref',
  'payload_digest',
  'policy_digest',
  'previousReceiptHash',
  'decision',
];
const MAY_BE_NULL = ['policy_digest', 'previousReceiptHash', 'type'];
const TYPES = new Set(
  `decision restraint lifecycle lifecycle:configuration_change lifecycle:risk_acceptance lifecycle:code_authorship
   lifecycle:oversight_ruling acknowledgment observation observation:result_bound`
    .split(/\s+/)
    .map((name) => `protectmcp:${name}`),
);
const DECISIONS: unknown[] = ['allow', 'deny', 'rate_limit', 'observation'];
const SKEW_MS = 300_000;

const WELL_FORMED = pass('structure', 'It has every required member.');

/** The places in these checks are relative to the payload. */
export function checkStructure(payload: JsonObject): Check[] {
  const { type, v, mode, decision, previousReceiptHash: link, seq, key_thumbprint: thumbprint } = payload;
  const checks: Check[] = [];
  const missing = missingMembers(payload);
  if (missing.length > 0) checks.push(unchecked('structure', `Required members are missing: ${listOf(missing)}.`, []));
  if (type !== undefined && !TYPES.has(type as string)) {
    const report = typeof type === 'string' && !type.startsWith('protectmcp:') ? unchecked : fail;
    checks.push(report('structure', `The type ${cite(type)} is not one that Asqav defines.`, ['type']));
  }
  if (type === 'protectmcp:lifecycle:oversight_ruling') {
    checks.push(unchecked('structure', 'The rules for an oversight ruling are not public.', ['type']));
  }
  const unknown = (name: string): number =>
    checks.push(unchecked('structure', `The ${name} ${cite(payload[name])} is not one that Asqav defines.`, [name]));
  if (v !== undefined && v !== 1 && v !== 2) unknown('v');
  if (mode !== undefined && mode !== 'payload' && mode !== 'hash') unknown('mode');
  if (decision != null && !DECISIONS.includes(decision)) unknown('decision');
  for (const name of ['issuer_id', 'agent_id', 'org_id']) {
    if (payload[name] != null && (typeof payload[name] !== 'string' || payload[name] === '')) unknown(name);
  }
  if (link !== undefined && !bareDigest(link)) {
    checks.push(fail('chain', 'Its link is not 64 lower-case hex digits.', ['previousReceiptHash']));
  }
  if (seq != null && countOf(seq) === undefined) {
    checks.push(fail('seq', `Its seq ${cite(seq)} is not a positive integer.`, ['seq']));
  }
  if (thumbprint != null && !prefixedDigest(thumbprint)) {
    checks.push(fail('key_thumbprint', 'The signed key thumbprint is malformed.', ['key_thumbprint']));
  }
  if (v === undefined && mode !== undefined) {
    checks.push(unchecked('structure', 'It has a mode but no v, which no revision of the format allows.', ['mode']));
  }
  if (checks.length === 0) checks.push(WELL_FORMED);
  if (mode === undefined)
    checks.push(note('structure', 'It lacks a mode, like receipts from before one was required.', []));
  return checks;
}

export function missingMembers(payload: JsonObject): string[] {
  return REQUIRED.filter((name) => (MAY_BE_NULL.includes(name) ? !(name in payload) : payload[name] == null));
}

const NOT_AHEAD = pass('clock', 'Its claimed time is not in the future.');

export function checkTimes(payload: JsonObject, name: string, issuedAt: number | undefined, now: number): Check[] {
  const checks: Check[] = [];
  if (issuedAt !== undefined) {
    const isAhead = issuedAt > now + SKEW_MS;
    checks.push(isAhead ? fail('clock', 'Its claimed time is over five minutes in the future.', [name]) : NOT_AHEAD);
  } else if (payload[name] != null) {
    checks.push(unchecked('clock', `Its time ${cite(payload[name])} is not an RFC 3339 time.`, [name]));
  }
  if ((parseTime(payload.expires_at) ?? now) < now) {
    checks.push(note('expiry', 'Its expires_at has passed. It is still a record of what happened.', ['expires_at']));
  }
  return checks;
}

const CONTEXT_HOLDS = pass('payload_digest', 'The context has the signed digest and size.');
const NO_CONTEXT = note(
  'payload_digest',
  'It carries a digest of the arguments, but not the arguments.',
  ['payload_digest'],
  'Check an arguments file against it with Verify Against Response, or with the match command.',
);

export function checkContext({ context, payload_digest: digest, hash_algo: algorithm }: JsonObject): Check[] {
  const at = ['payload_digest'];
  if (digest == null) return [];
  if (!isObject(digest) || !bareDigest(digest.hash)) {
    if (context == null) return [unchecked('payload_digest', 'Its payload_digest is malformed.', at)];
    return [fail('payload_digest', 'Its payload_digest is malformed, so it is not that of the context.', at)];
  }
  if (algorithm != null && algorithm !== 'sha256') {
    const keyed = `Its digest is keyed or unknown (${cite(algorithm)})`;
    if (context == null) return [note('payload_digest', `${keyed}, so it cannot be worked out again.`, at)];
    return [unchecked('payload_digest', `${keyed}, so the context cannot be checked against it.`, at)];
  }
  if (context == null) return [NO_CONTEXT];
  const covers = (text: string): boolean =>
    sha256Hex(text) === digest.hash && (digest.size == null || Buffer.byteLength(text) === numberOf(digest.size));
  if (covers(writeJson(context, ASQAV))) return [CONTEXT_HOLDS];
  if (OTHER_WRITERS.some(({ dialect }) => covers(writeJson(context, dialect)))) {
    return [unchecked('payload_digest', 'The context has the signed digest only in an older canonical form.', at)];
  }
  return [fail('payload_digest', 'The context does not have the signed digest and size.', at)];
}

export const OTHER_WRITERS = [
  { writer: 'Asqav before September 2026, which sorted by code point', dialect: { ...ASQAV, order: ORDERS.codePoint } },
  {
    writer: 'a writer that prints numbers as JavaScript does (3 for 3.0), such as Asqav’s TypeScript SDK',
    dialect: { ...ASQAV, number: NUMBERS.ecmascript },
  },
];
