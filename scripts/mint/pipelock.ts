// Made-up Pipelock evidence. Members are written in Go's order, which for these shapes is that of the literals here.
import { canonicalBytes, sha256, withOverrides, type Members } from './encoding';
import type { Signer } from './keys';

const START = Date.parse('2026-11-03T09:00:00Z');
const POLICY = sha256('made-up configuration').toString('hex');

const hex = (bytes: Uint8Array): string => Buffer.from(bytes).toString('hex');
const hashOf = (data: string | Uint8Array): string => hex(sha256(data));
const signed = (signer: Signer, message: Uint8Array): string => `ed25519:${hex(signer.sign(message))}`;

export function goJson(value: unknown): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(/[<>&\u2028\u2029]/g, escape);
}

/** The two lines of `flight-recorder-signing.key.pub`. */
export function pipelockKeyFile({ publicKey }: Signer): string {
  return `pipelock-ed25519-public-v1\n${Buffer.from(publicKey).toString('base64')}\n`;
}

/** The `hash` of a version 2 recorder entry. */
export function entryHash(entry: Members): string {
  const { v, seq, ts, session_id, type, event_kind, transport, summary, detail, prev_hash } = entry;
  const values = [v, seq, ts, session_id, '', type, event_kind, transport, summary, goJson(detail), '', prev_hash];
  return hashOf(values.join('\0'));
}

function boundGenesis(open: Members): string {
  const eightBytes = (count: unknown): Buffer => Buffer.from(Number(count).toString(16).padStart(16, '0'), 'hex');
  const { run_nonce, open_nonce, recorder_session, policy_hash, signer_key_epoch, heartbeat_seconds } = open;
  const texts = [
    'pipelock.receipt.session_open.v1',
    run_nonce,
    open_nonce,
    recorder_session,
    policy_hash,
    signer_key_epoch,
  ];
  const values = [
    ...texts.map((text) => Buffer.from(String(text))),
    eightBytes(heartbeat_seconds),
    ...Array.from({ length: 5 }, () => Buffer.alloc(0)),
  ];
  return `g1:${hashOf(Buffer.concat(values.flatMap((value) => [eightBytes(value.length), value])))}`;
}

/** One recorder session. Each method appends an entry and returns it. An override of `undefined` removes the member. */
export class PipelockLog {
  readonly entries: Members[] = [];
  private v1 = { seq: 0, head: 'genesis' };
  private v2 = { seq: 0, head: 'genesis' };
  private run?: { run_nonce: string; open_nonce: string };
  private transition?: { prior_signer_key: string; prior_chain_seq: number; prior_chain_hash: string };

  constructor(
    public signer: Signer,
    readonly session = `proxy.run.${hashOf(signer.kid).slice(0, 32)}`,
  ) {}

  get text(): string {
    return this.entries.map((entry) => `${goJson(entry)}\n`).join('');
  }

  private get key(): string {
    return hex(this.signer.publicKey);
  }

  private get time(): string {
    return new Date(START + this.entries.length * 1000).toISOString().replace('.000', '');
  }

  append(type: string, detail: Members): Members {
    const entry: Members = {
      v: 2,
      seq: this.entries.length,
      ts: this.time,
      session_id: this.session,
      type,
      transport: 'fetch',
      summary: `made-up ${type}`,
      detail,
      prev_hash: this.entries.at(-1)?.hash ?? 'genesis',
    };
    this.entries.push(Object.assign(entry, { hash: entryHash(entry) }));
    return entry;
  }

  /** A v1 receipt. Overrides apply to its action record. */
  next(overrides?: object, ext?: Members): Members {
    const action_record = withOverrides(
      {
        version: 1,
        action_id: `action-${this.entries.length}`,
        action_type: 'read',
        timestamp: this.time,
        principal: 'local',
        actor: 'research-agent',
        delegation_chain: null,
        target: 'https://api.example.com/reports?year=2026&page=1',
        side_effect_class: 'external_read',
        reversibility: 'full',
        policy_hash: POLICY,
        verdict: 'allow',
        decision_phase: undefined,
        defer_id: undefined,
        transport: 'fetch',
        method: 'GET',
        layer: undefined,
        pattern: undefined,
        redaction: undefined,
        chain_prev_hash: this.v1.head,
        chain_seq: this.v1.seq,
        run_nonce: this.run?.run_nonce,
        key_transition: this.transition,
      },
      overrides,
    );
    const signature = signed(this.signer, sha256(goJson(action_record)));
    const receipt = { version: 1, action_record, signature, signer_key: this.key, ...(ext && { ext }) };
    this.v1 = { seq: this.v1.seq + 1, head: hashOf(goJson(receipt)) };
    this.transition = undefined;
    return this.append('action_receipt', receipt);
  }

  /** A v2 receipt, whose strings have to be in NFC. `payload` and `overrides` override its payload and the rest. */
  evidence(payload?: object, overrides?: object): Members {
    const signature = { signer_key_id: '', key_purpose: '', algorithm: '', signature: '' };
    const call = { action_type: 'http_request', target: 'https://api.example.com/reports?year=2026&page=1' };
    const receipt = withOverrides(
      {
        record_type: 'evidence_receipt_v2',
        receipt_version: 2,
        payload_kind: 'proxy_decision',
        event_id: `event-${this.entries.length}`,
        timestamp: this.time,
        actor: 'pipelock',
        signature,
        chain_seq: this.v2.seq,
        chain_prev_hash: this.v2.head,
        payload: withOverrides({ ...call, verdict: 'allow', transport: 'fetch', winning_source: 'scanner' }, payload),
      },
      overrides,
    );
    const seal = { signer_key_id: this.key, key_purpose: 'receipt-signing', algorithm: 'ed25519' };
    Object.assign(signature, seal, { signature: signed(this.signer, canonicalBytes(receipt)) });
    this.v2 = { seq: this.v2.seq + 1, head: hashOf(canonicalBytes(receipt)) };
    return this.append('evidence_receipt', receipt);
  }

  open(): Members {
    const nonce = (what: string): string => hashOf(`${what} ${this.session} ${this.entries.length}`).slice(0, 32);
    this.run = { run_nonce: nonce('run'), open_nonce: nonce('open') };
    const { seq, head } = this.v1;
    const settings = { recorder_session: this.session, policy_hash: POLICY, signer_key_epoch: this.key };
    const body = { ...this.run, ...settings, heartbeat_seconds: 60, chain_open_seq: seq };
    const link = head === 'genesis' ? boundGenesis(body) : head;
    const prior = {
      prior_chain_head: head,
      prior_chain_seq: (this.transition?.prior_chain_seq ?? seq - 1) || undefined,
    };
    const open = withOverrides(body, head === 'genesis' ? { genesis_hash: link } : prior);
    return this.control({ kind: 'session_open', open }, link);
  }

  close(overrides?: object): Members {
    const { seq, head } = this.v1;
    const totals = { final_seq: seq, root_hash: head, receipt_count: seq + 1, close_reason: 'graceful_shutdown' };
    const close = withOverrides({ ...this.run, ...totals, fsync_errors_gated: 0, durability_blocks: 0 }, overrides);
    return this.control({ kind: 'session_close', close });
  }

  private control(session_control: Members, chain_prev_hash = this.v1.head): Members {
    const target = `pipelock://session/${Object.keys(session_control)[1]}`;
    return this.next({ actor: 'pipelock', target, method: undefined, chain_prev_hash, session_control });
  }

  checkpoint(): Members {
    const count = this.entries.length;
    const signature = hex(this.signer.sign(Buffer.from(String(this.entries.at(-1)?.hash))));
    return this.append('checkpoint', { entry_count: count, first_seq: 0, last_seq: count - 1, signature });
  }

  /** Changes the key, and returns the old key's endorsement of that, which is a file of its own. */
  rotate(successor: Signer, overrides?: object): Members {
    const [prior, { seq, head }] = [this.signer, this.v1];
    const tail = { prior_signer_key: this.key, prior_final_seq: seq - 1, prior_tail_hash: head };
    this.transition = { prior_signer_key: this.key, prior_chain_seq: seq - 1, prior_chain_hash: head };
    this.signer = successor;
    this.v1 = { seq: 0, head };
    const handover = { new_signer_key: this.key, rotated_at: this.time };
    const body = withOverrides({ version: 1, session_id: this.session, ...tail, ...handover }, overrides);
    return { ...body, endorsement: signed(prior, sha256(`pipelock-rotation-endorsement-v1\0${goJson(body)}`)) };
  }

  /** The file in which the next run says that this one ended here. */
  runLink(successor = this.signer): Members {
    const body = {
      version: 1,
      predecessor_session: this.session,
      predecessor_tail_seq: this.v1.seq - 1,
      predecessor_tail_hash: this.v1.head,
      predecessor_signer_key: this.key,
      successor_session: `proxy.run.${hashOf(this.session).slice(0, 32)}`,
      successor_signer_key: hex(successor.publicKey),
      linked_at: this.time,
    };
    return { ...body, signature: signed(successor, Buffer.from(`pipelock-chain-link-v1\0${goJson(body)}`)) };
  }
}

/** A whole run of `count` signed records: an open, calls of which some are blocked, a close and a checkpoint. */
export function pipelockRun(signer: Signer, count: number): PipelockLog {
  const log = new PipelockLog(signer);
  log.open();
  for (let call = 0; log.entries.length < count - 2; call++) {
    const block = call % 10 === 3 ? { verdict: 'block' } : undefined;
    log.next(block && { ...block, layer: 'core_dlp', pattern: 'AWS Access ID' });
    if (log.entries.length < count - 2) log.evidence(block);
  }
  log.close();
  log.checkpoint();
  return log;
}
