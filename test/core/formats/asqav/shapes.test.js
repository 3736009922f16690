import { describe, expect, test } from 'vitest';
import { flatReceipt, messageEntry, packEntry, toEnvelope, withheld } from '../../../../scripts/mint/asqav';
import { base64, canonicalBytes, digestOf, hashOf } from '../../../../scripts/mint/encoding';
import { inspect } from '../../../support/inspect';
import {
  ALGORITHMS,
  alice,
  altered,
  DIRECTORY,
  messagesOf,
  outcomeOf,
  receipt,
  respelt,
  signer,
  trusting,
} from '../../verify/support';

const FORGED = 'invalid: fail signature';
const NO_BYTES = 'unverifiable: unchecked signed_bytes';
const COPY_DIFFERS = 'invalid: fail outer_copies';
const envelope = receipt();
const entry = packEntry(envelope, alice);
const flat = flatReceipt(alice);
const { sig } = envelope.signature;
const withSeal = (members) => ({ ...envelope, signature: { ...envelope.signature, ...members } });
const check = async (_, file, outcome) => expect(await outcomeOf([file])).toBe(outcome);

describe.each(ALGORITHMS)('under %s', (algorithm) => {
  const key = signer('signer', { algorithm });

  test('shapes A, B and C verify, and are invalid once changed', async () => {
    const [a, b, c] = [receipt({}, key), flatReceipt(key), messageEntry(key)];
    const { message_b64 } = messageEntry(key, { action_id: c.action_id, policy_decision: 'deny' });
    for (const file of [a, b, c]) expect(await outcomeOf([file], trusting(key))).toBe('verified');
    for (const file of [altered(a), { ...b, policy_decision: 'deny' }, { ...c, message_b64 }]) {
      expect(await outcomeOf([file], trusting(key))).toBe(FORGED);
    }
  });
});

describe('an envelope', () => {
  test.each([
    ['with its algorithm in lower case', withSeal({ alg: 'ed25519' }), 'verified'],
    ['with an unknown algorithm', withSeal({ alg: 'none' }), 'unverifiable: unchecked signature'],
    ['in padded base64', respelt(envelope, 'base64url', 'base64'), 'verified'],
    ['with a stray character in its signature', withSeal({ sig: ` ${sig}` }), FORGED],
    [
      'with its signature in signature_envelope',
      { payload: envelope.payload, signature: sig, signature_envelope: envelope.signature },
      'verified',
    ],
    ['with a bare signature', { payload: envelope.payload, signature: sig, algorithm: 'Ed25519' }, 'verified'],
    ['with a payload that is no object', { payload: [envelope.payload], signature: sig }, NO_BYTES],
    ['without a signature', { payload: envelope.payload }, 'unsigned'],
    ['with null anchors', { ...envelope, anchors: null }, 'unverifiable: unchecked anchor'],
    ['with anchors that are no list', { ...envelope, anchors: {} }, 'invalid: fail anchor'],
    ['with an anchor of an unknown type', { ...envelope, anchors: [{ type: 'other', value: 'AA' }] }, 'verified'],
    [
      'with a prototype’s names',
      receipt(JSON.parse('{"__proto__":{"decision":"deny"},"constructor":1,"toJSON":2}')),
      'verified',
    ],
    ['with such a name added', altered(envelope, JSON.parse('{"__proto__":{}}')), FORGED],
  ])('%s', check);
});

describe('a flat receipt', () => {
  test.each([
    ['without its policy digest', flatReceipt(alice, { policy_digest: undefined }), 'verified'],
    ['with a null link', flatReceipt(alice, { previous_receipt_hash: null }), 'verified'],
    ['with a null link added', { ...flat, previous_receipt_hash: null }, FORGED],
    ['with a result digest added', { ...flat, result_digest: digestOf(1) }, FORGED],
    [
      'with a null result digest that was not signed',
      { ...flat, result_digest: null },
      'unverifiable: unchecked signature',
    ],
    ['without a signed member', { ...flat, metadata: undefined }, NO_BYTES],
    ['with a seq beside it', { ...flat, seq: 1 }, 'unverifiable: unchecked structure'],
    ['from the future', flatReceipt(alice, { server_timestamp: '2999-01-01T00:00:00' }), 'invalid: fail clock'],
  ])('%s', check);
});

describe('replies and default exports', () => {
  const reply = {
    signature_id: 'sig_1',
    action_id: envelope.payload.action_id,
    timestamp: 1793696400.5,
    algorithm: 'Ed25519',
  };
  const hosted = {
    ...reply,
    type: 'signature',
    agent_id: alice.agent,
    action_type: 'tool:read_file',
    signature: sig,
    signature_envelope: envelope.signature,
    verified: true,
  };
  const redacted = { ...envelope.payload, issuer_id: undefined, agent_id: undefined, action_ref: undefined };

  test.each([
    ['/sign in compliance mode', { ...reply, ...envelope }, 'verified'],
    ['/sign otherwise', { ...reply, signature: sig }, NO_BYTES],
    ['/verify without a payload', { ...hosted, payload: null }, NO_BYTES],
    ['/verify, redacted', { ...hosted, payload: redacted }, NO_BYTES],
    [
      '/verify, with only its context removed',
      { ...hosted, payload: { ...envelope.payload, context: undefined } },
      NO_BYTES,
    ],
    ['a withheld entry', withheld(entry), NO_BYTES],
    ['a withheld shape C', withheld(messageEntry(alice)), NO_BYTES],
    ['an altered receipt that claims to be withheld', { ...altered(envelope), signed_bytes_withheld: true }, NO_BYTES],
  ])('%s', check);

  test('show what they can', async () => {
    for (const file of [{ ...hosted, payload: redacted }, withheld(messageEntry(alice))]) {
      const { entries } = await inspect([file], DIRECTORY);
      expect(entries[0].summary.call).toMatchObject({ title: 'read_file', agent: alice.agent });
    }
  });

  test.each([{ signed_bytes_withheld: true }, { type: 'signature' }, { verification_detail: {} }])(
    '%j lets no unsigned value pass as signed, and spares no check',
    async (blocker) => {
      const { entries } = await inspect([{ ...flat, ...blocker, tool_name: 'forged', decision: 'deny' }], DIRECTORY);
      expect(entries[0].summary.call).toMatchObject({ title: 'unnamed tool', outcome: 'allowed' });
      expect(await outcomeOf([{ ...receipt({ seq: 0 }), ...blocker }])).toBe('invalid: fail seq');
    },
  );
});

describe('copies outside the signature', () => {
  test.each([
    { agent_id: 'agt_other' },
    { decision: 'deny' },
    { context: {} },
    { receipt_type: 'protectmcp:lifecycle' },
    { signed_at: '2026-11-03T09:00:00.000001' },
    { algorithm: 'ES256' },
    { signature_b64: flat.signature_b64 },
    { signature_envelope: { sig: flat.signature_b64 } },
    { message_b64: base64(Buffer.from('{}')) },
    { message_sha256: hashOf(1) },
    { public_key_b64: base64(signer('other').publicKey) },
    { compliance_mode: false },
  ])('%j is invalid', async (copy) => expect(await outcomeOf([{ ...entry, ...copy }])).toBe(COPY_DIFFERS));

  test.each([
    ['a null copy', { ...entry, agent_id: null }, 'verified'],
    ['the same instant', { ...entry, signed_at: '2026-11-03T10:00:00+01:00' }, 'verified'],
    ['shape C’s action', { ...messageEntry(alice), action_type: 'tool:other' }, COPY_DIFFERS],
    ['shape C’s time', { ...messageEntry(alice), signed_at: '2026-01-01T00:00:00' }, COPY_DIFFERS],
  ])('%s', check);
});

describe('text that canonical form would change', () => {
  const AMBIGUOUS = 'unverifiable: unchecked json';
  const payloadWith = (literal, members) =>
    canonicalBytes(receipt({ n: 0, ...members }).payload)
      .toString()
      .replace('"n":0', `"n":${literal}`);
  const signedAs = (signed, shown = signed) => {
    const { signature } = toEnvelope(alice, {}, alice.sign(Buffer.from(signed)));
    return { text: `{"payload":${shown},"signature":${JSON.stringify(signature)}}` };
  };

  test.each([
    ['0.5', '0.5', 'verified'],
    ['1e-05', '0.00001', 'verified'],
    ['500.0', '500.0', AMBIGUOUS],
    ['500', '500.0', AMBIGUOUS],
    ['9007199254740992', '9007199254740993', AMBIGUOUS],
    ['0.1', '0.10000000000000000001', AMBIGUOUS],
    ['null', '1e999', AMBIGUOUS],
    ['0', '1e-999', AMBIGUOUS],
    ['1', '2,"n":1', AMBIGUOUS],
    ['"\ufffd"', '"\\ud800"', AMBIGUOUS],
  ])('%s signed, %s shown', async (signed, shown, outcome) => {
    expect(await outcomeOf([signedAs(payloadWith(signed), payloadWith(shown))])).toBe(outcome);
  });

  test('version 2 signs whole floats as Python writes them', async () => {
    expect(await outcomeOf([signedAs(payloadWith('100.0', { v: 2 }), payloadWith('1E2', { v: 2 }))])).toBe('verified');
  });

  test('members sorted by code point name their writer', async () => {
    const inspection = await inspect([signedAs(payloadWith('{"＠":1,"😀":1}'))], DIRECTORY);
    expect(inspection.verdict).toBe('unverifiable');
    expect(messagesOf(inspection, 'unchecked')).toContain('before September 2026');
  });

  test('presenting it as shape C gains nothing', async () => {
    const message = Buffer.from(payloadWith('500.0'));
    const file = { message_b64: base64(message), signature: base64(alice.sign(message)), algorithm: 'Ed25519' };
    expect(await outcomeOf([file])).toBe(AMBIGUOUS);
  });

  test('nor does putting it in a string', async () => {
    const { text } = signedAs(payloadWith('"\ufffd"'), payloadWith('"\ud800"'));
    expect(await outcomeOf([{ attributes: { 'asqav.receipt': text } }])).toBe(AMBIGUOUS);
  });
});

describe('a wrapper', () => {
  const WRAPPERS = {
    credential: (inner) => ({ type: ['VerifiableCredential'], credentialSubject: inner }),
    CloudEvent: (inner) => ({ specversion: '1.0', data: inner }),
    C2PA: (inner) => ({ label: 'asqav', data: { receipt: inner } }),
    'ERC-8004': (inner) => ({ receipt: inner }),
    span: (inner) => ({ attributes: { 'asqav.receipt': JSON.stringify(inner) } }),
    'OTLP span': (inner) => ({ attributes: [{ key: 'asqav.receipt', value: { stringValue: JSON.stringify(inner) } }] }),
    'replay step': (inner) => ({ signature_id: 'sig_1', signed_envelope: inner }),
  };

  test.each(Object.entries(WRAPPERS))('%s has the verdict of its receipt', async (_, wrap) => {
    expect(await outcomeOf([wrap(envelope)])).toBe('verified');
    expect(await outcomeOf([wrap(altered(envelope))])).toBe(FORGED);
  });

  test.each([
    [
      'that is itself the altered receipt',
      { ...altered(envelope), signed_envelope: envelope },
      'unverifiable: unchecked structure',
    ],
    ['that is itself the same receipt', { ...envelope, signed_envelope: envelope }, 'verified'],
    ['with a second receipt', { data: envelope, receipt: altered(envelope) }, 'unverifiable: unchecked structure'],
    ['with nothing in it', { ...altered(envelope), signed_envelope: {} }, FORGED],
  ])('%s', check);
});
