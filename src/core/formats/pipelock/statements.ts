// The signed records that tell of the log itself: checkpoints, rotation endorsements and run links.
import { bareDigest, sha256Hex } from '../../bytes';
import { findRepeatedMember } from '../common/ambiguity';
import { omit, type JsonObject } from '../../json/value';
import type { Receipt } from '../../model/receipt';
import { unchecked } from '../../model/verdict';
import { hasSignatureValue } from '../../text/signatureMembers';
import { cite } from '../../text/visible';
import { parseTime } from '../../time';
import { plainStory } from './actionStory';
import { toGoForm } from './goForm';
import {
  findAmbiguity,
  FORMAT_ID,
  hexKeyOf,
  integerOf,
  signatureOf,
  stringOf,
  unknownVersion,
  unlistedMember,
  type Site,
} from './signing';
import { GENESIS, type Trail } from './trail';

const STATEMENTS = {
  endorsement: {
    title: 'key endorsement',
    domain: 'pipelock-rotation-endorsement-v1',
    isHashed: true,
    signature: 'endorsement',
    signer: 'prior_signer_key',
    time: 'rotated_at',
    tail: { key: 'prior_signer_key', seq: 'prior_final_seq', hash: 'prior_tail_hash' },
    handover: { session: 'session_id', key: 'new_signer_key' },
    tell: ({ session_id, new_signer_key }: JsonObject) =>
      `The key that signed session ${cite(session_id)} names the key that takes over from it: ${cite(new_signer_key)}.`,
  },
  runLink: {
    title: 'run link',
    domain: 'pipelock-chain-link-v1',
    isHashed: false,
    signature: 'signature',
    signer: 'successor_signer_key',
    time: 'linked_at',
    tail: { key: 'predecessor_signer_key', seq: 'predecessor_tail_seq', hash: 'predecessor_tail_hash' },
    handover: { session: 'predecessor_session', key: 'successor_signer_key' },
    tell: ({ successor_session, predecessor_session, predecessor_tail_seq }: JsonObject) =>
      `Session ${cite(successor_session)} says that ${cite(predecessor_session)} ended at chain_seq ${cite(predecessor_tail_seq)}.`,
  },
};

export function readStatement(kind: keyof typeof STATEMENTS, record: JsonObject, site: Site): Receipt {
  const { title, domain, isHashed, signature, signer, time, tail, handover, tell } = STATEMENTS[kind];
  const signed = omit(record, [signature]);
  const { text, unlisted } = toGoForm(signed, kind, site.document.hasEscapes);
  const bytes = Buffer.from(`${domain}\0${text}`);
  const identity = sha256Hex(bytes);
  const blocker =
    findAmbiguity(site, signed) ??
    (integerOf(record.version) === 1 ? undefined : unknownVersion(record.version, ['version'])) ??
    (unlisted && unlistedMember(unlisted)) ??
    (hexKeyOf(record[signer])
      ? undefined
      : unchecked('structure', `Its ${signer} is not a public key in hex.`, [signer]));
  const extra: Trail = {
    kind,
    tail: {
      key: stringOf(record[tail.key]).toLowerCase(),
      seq: integerOf(record[tail.seq]),
      hash: stringOf(record[tail.hash]),
    },
    handover: { session: stringOf(record[handover.session]), key: stringOf(record[handover.key]).toLowerCase() },
  };
  const message = isHashed ? Buffer.from(identity, 'hex') : bytes;
  return {
    facts: {
      format: FORMAT_ID,
      signing: record[signature] ? 'signed' : 'none',
      identity,
      issuedAt: parseTime(record[time]),
      call: { role: 'other', title },
      extra,
    },
    signature:
      record[signature] && !blocker ? signatureOf(record[signature], message, record[signer], [signature]) : undefined,
    blocker,
    checks: [],
    signed,
    unsigned: { [signature]: record[signature] },
    explain: () => plainStory(tell(record)),
  };
}

/** Any text that the key ever signed, such as a receipt of any format, would otherwise verify as a checkpoint. */
const SIGNS_NO_HASH = unchecked('structure', 'A checkpoint signs the hash of an entry, and its prev_hash is no hash.', [
  'prev_hash',
]);

/** It signs the hash of the entry before it, and so every entry back to the start of the log. It names no key. */
export function readCheckpoint(entry: JsonObject, detail: JsonObject, { document }: Site): Receipt {
  const covered = stringOf(entry.prev_hash);
  const blocker =
    findRepeatedMember(document) ?? (covered === GENESIS || bareDigest(covered) ? undefined : SIGNS_NO_HASH);
  const spelled = `ed25519:${stringOf(detail.signature)}`;
  const extra: Trail = { kind: 'checkpoint' };
  return {
    facts: {
      format: FORMAT_ID,
      signing: 'signed',
      identity: sha256Hex(`checkpoint ${covered}`),
      call: { role: 'other', title: 'checkpoint' },
      extra,
    },
    signature: blocker ? undefined : signatureOf(spelled, Buffer.from(covered), undefined, ['detail', 'signature']),
    blocker,
    checks: [],
    signed: { prev_hash: entry.prev_hash },
    unsigned: detail,
    explain: () =>
      plainStory('This checkpoint signs the hash of the log up to here, which covers its unsigned entries too.'),
  };
}

const HIDES_SIGNATURE = unchecked(
  'format',
  'It is of a kind that nobody signs, yet holds a signature, which is not checked.',
  [],
);

/** A record that is written around the receipts, and that nobody signs. */
export function readFraming(record: JsonObject, { document }: Site, title: string, extra: Trail): Receipt {
  return {
    facts: {
      format: FORMAT_ID,
      signing: 'framing',
      identity: sha256Hex(document.text),
      call: { role: 'other', title },
      extra,
    },
    blocker: findRepeatedMember(document) ?? (hasSignatureValue(document.text) ? HIDES_SIGNATURE : undefined),
    checks: [],
    signed: {},
    unsigned: record,
    explain: () => plainStory(`Pipelock writes this ${cite(title)} beside its receipts. Nobody signs it.`),
  };
}
