// What a receipt says of its own place in a chain and a session, and whether that agrees with itself.
import { bareDigest, sha256Hex } from '../../bytes';
import { isObject, membersOf, type JsonObject, type JsonPath } from '../../json/value';
import type { ChainLink } from '../../model/receipt';
import { fail, type Check } from '../../model/verdict';
import { cite } from '../../text/visible';
import { integerOf, stringOf } from './signing';
import { GENESIS, type SessionControl } from './trail';

const BODIES = new Map<unknown, SessionControl['kind']>([
  ['session_open', 'open'],
  ['heartbeat', 'heartbeat'],
  ['session_close', 'close'],
]);
const CHAIN_NAMES = { v1: 'action receipts', v2: 'evidence receipts' };

const isFirstLink = (link: string): boolean => link === GENESIS || link.startsWith('g1:');

/** `body` holds the link, at `path`. No signed member names a chain, so `tellChainsApart` has the last word on that. */
export function readLink(
  kind: keyof typeof CHAIN_NAMES,
  body: JsonObject,
  { hash, key = '', path, session }: { hash: string; key?: string; path: JsonPath; session?: string },
): ChainLink {
  const stated = stringOf(body.chain_prev_hash);
  return {
    chain: {
      id: `${kind} ${key} ${session ?? ''}`,
      name: `${CHAIN_NAMES[kind]} of ${session || `key ${key.slice(0, 12)}`}`,
    },
    hash,
    // Pipelock's own vectors share a dummy link, which names no receipt and so makes no fork.
    previous: isFirstLink(stated) ? null : (bareDigest(stated) ?? `none before ${hash}`),
    seq: integerOf(body.chain_seq),
    isChained: true,
    at: [...path, 'chain_prev_hash'],
  };
}

export function readControl({ session_control }: JsonObject): SessionControl | undefined {
  const control = membersOf(session_control);
  const kind = BODIES.get(control.kind);
  if (!kind) return undefined;
  const { open_nonce, recorder_session } = membersOf(control[kind]);
  return { kind, openNonce: stringOf(open_nonce), session: kind === 'open' ? stringOf(recorder_session) : undefined };
}

/** A chain starts at 0 with its first link, and nothing else has either. */
export function checkStart(body: JsonObject, path: JsonPath, firstLink = GENESIS): Check[] {
  const [link, isFirst] = [stringOf(body.chain_prev_hash), integerOf(body.chain_seq) === 0];
  if (isFirst ? link === firstLink : !isFirstLink(link)) return [];
  const message = !isFirst
    ? 'Its link starts a chain, but its chain_seq is not 0.'
    : firstLink === GENESIS
      ? `Its chain_seq is 0, but its link is not ${cite(GENESIS)}.`
      : 'Its link is not the hash of the session that it opens.';
  return [fail('chain', message, [...path, 'chain_prev_hash'])];
}

/** For a v1 action record. */
export function checkPosition(action: JsonObject, path: JsonPath): Check[] {
  const { key_transition: transition, session_control: control } = action;
  const open = readControl(action)?.kind === 'open' ? membersOf(membersOf(control).open) : undefined;
  const start = isObject(transition)
    ? checkTransition(action, transition, path)
    : checkStart(action, path, open ? boundGenesis(open) : GENESIS);
  return isObject(control) ? [...start, ...checkControl(action, control, [...path, 'session_control'])] : start;
}

function checkTransition(action: JsonObject, { prior_chain_hash }: JsonObject, path: JsonPath): Check[] {
  const isSound =
    integerOf(action.chain_seq) === 0 && bareDigest(prior_chain_hash) === stringOf(action.chain_prev_hash);
  const message = 'A change of key has to count from 0 and link to the receipt that it names, and this one does not.';
  return isSound ? [] : [fail('rotation', message, [...path, 'key_transition'])];
}

function checkControl(action: JsonObject, control: JsonObject, at: JsonPath): Check[] {
  const kind = BODIES.get(control.kind);
  const bodies = [...BODIES.values()].filter((name) => isObject(control[name]));
  if (!kind || bodies.join() !== kind)
    return [fail('session', `A session control of kind ${cite(control.kind)} needs the one body of that kind.`, at)];
  const body = membersOf(control[kind]);
  const absent = !action.run_nonce ? 'run_nonce' : !body.open_nonce ? 'open_nonce' : undefined;
  if (absent) return [fail('session', `It is a session control without a ${absent}.`, at)];
  return Object.entries(impliedBy(action, kind)).flatMap(([name, implied]) => {
    const stated = typeof implied === 'number' ? integerOf(body[name]) : stringOf(body[name]);
    const message = `Its ${name} is ${cite(stated)}, but the rest of the receipt makes that ${cite(implied)}.`;
    return stated === implied ? [] : fail('session', message, [...at, kind, name]);
  });
}

/** The members of a control's body that follow from the receipt around it. */
function impliedBy(action: JsonObject, kind: SessionControl['kind']): Record<string, string | number> {
  const [run_nonce, link, seq] = [
    stringOf(action.run_nonce),
    stringOf(action.chain_prev_hash),
    integerOf(action.chain_seq),
  ];
  if (kind === 'close') return { run_nonce, root_hash: link, final_seq: seq, receipt_count: seq + 1 };
  if (kind === 'heartbeat') return { run_nonce, chain_head: link, chain_seq_head: Math.max(0, seq - 1) };
  const transition = isObject(action.key_transition) ? action.key_transition : undefined;
  const prior =
    seq === 0 && !transition
      ? { genesis_hash: link, prior_chain_head: '', prior_chain_seq: 0 }
      : {
          genesis_hash: '',
          prior_chain_head: link,
          prior_chain_seq: transition ? integerOf(transition.prior_chain_seq) : seq - 1,
        };
  return { run_nonce, chain_open_seq: seq, ...prior };
}

/** The first link of a chain that starts with an open: a hash over its values, each behind its length. */
function boundGenesis(open: JsonObject): string {
  const texts = (names: string): Buffer[] => names.split(' ').map((name) => Buffer.from(stringOf(open[name])));
  const values = [
    Buffer.from('pipelock.receipt.session_open.v1'),
    ...texts('run_nonce open_nonce recorder_session policy_hash signer_key_epoch'),
    eightBytes(integerOf(open.heartbeat_seconds)),
    ...texts('genesis_anchor_head genesis_anchor_log posture_capsule_sha256 containment_nonce contained_uid'),
  ];
  return `g1:${sha256Hex(Buffer.concat(values.flatMap((value) => [eightBytes(value.length), value])))}`;
}

function eightBytes(count: number): Buffer {
  const bytes = Buffer.alloc(8);
  if (Number.isSafeInteger(count) && count > 0) bytes.writeBigUInt64BE(BigInt(count));
  return bytes;
}
