import { describe, expect, test } from 'vitest';
import { commitmentOf, messageEntry, packEntry, sealPack, withheld } from '../../../scripts/mint/asqav';
import { base64, canonicalBytes, sha256 } from '../../../scripts/mint/encoding';
import { sealedMembers } from '../../../scripts/mint/pack';
import { createAuthority } from '../../../scripts/mint/timestamps';
import { readAuthorities } from '../../../src/core/anchors/timeSources';
import { inspect, verdictsOf } from '../../support/inspect';
import {
  ALGORITHMS,
  alice,
  altered,
  bob,
  carol,
  chainOf,
  DIRECTORY,
  forger,
  messagesOf,
  outcomeOf,
  packOf,
  receipt,
  respelt,
  signer,
  trusting,
} from './support';

const receipts = chainOf(3);
const entries = receipts.map((envelope) => packEntry(envelope, alice));
const pack = packOf(receipts);
const UNSEALED = 'invalid: fail seal';

const binding = (origin, members) => ({
  counterparty_binding: {
    scope: 'envelope_minus_anchors',
    receipt_ref: packEntry(origin, carol).signature_id,
    envelope_hash: base64(sha256(commitmentOf(origin))),
    ...members,
  },
});

describe('a pack’s seal', () => {
  test.each(ALGORITHMS)('under %s', async (algorithm) => {
    const key = signer('sealer', { algorithm });
    const sealed = packOf(chainOf(2, {}, key), { keys: [key] }, key);
    expect(await outcomeOf([sealed], trusting(key))).toBe('verified');
    expect(await outcomeOf([sealed], {})).toBe('self-consistent');
    expect(await outcomeOf([{ ...sealed, only_compliance: true }], trusting(key))).toBe(UNSEALED);
  });

  test.each([
    ['the tail cut', { receipts: entries.slice(0, 2), receipt_count: 2 }, UNSEALED],
    ['entries reordered', { receipts: entries.toReversed() }, UNSEALED],
    ['a sealed member added', { tsa_trust: {} }, UNSEALED],
    ['an unsealed member added', { comment: 'x' }, 'verified'],
    ['another digest', { bundle_digest: `sha256:${'0'.repeat(64)}` }, UNSEALED],
    ['no signature', { bundle_signature: undefined }, UNSEALED],
    [
      'no seal at all',
      {
        bundle_signature: undefined,
        bundle_digest: undefined,
        bundle_public_key: undefined,
        bundle_signature_algorithm: undefined,
      },
      UNSEALED,
    ],
    ['an unknown algorithm', { bundle_signature_algorithm: 'RS256' }, 'unverifiable: unchecked seal'],
  ])('with %s', async (_, members, outcome) => expect(await outcomeOf([{ ...pack, ...members }])).toBe(outcome));

  test.each([
    ['a forger', forger, {}, 'self-consistent'],
    ['another agent of the organization', bob, {}, 'verified'],
    ['another customer, in our name', carol, { organization_id: alice.organization }, 'invalid: fail organization'],
    ['another customer, in its own', carol, {}, 'unverifiable: unchecked organization'],
  ])('cut and resealed by %s', async (_, sealer, members, outcome) => {
    expect(await outcomeOf([sealPack(entries.slice(0, 2), sealer, { members })])).toBe(outcome);
  });

  test.each([
    [{ status: 'compromised' }, 'invalid: fail key_status'],
    [{ status: 'revoked', revoked_at: '2026-11-03T09:00:00Z' }, 'invalid: fail key_status'],
    [{ status: 'revoked', revoked_at: '2026-12-01T00:00:00Z' }, 'unverifiable: unchecked key_status'],
    [{ valid_from: '2026-12-01T00:00:00Z' }, 'verified'],
    [{ valid_until: '2026-11-01T00:00:00Z' }, 'invalid: fail key_window'],
  ])('under a key with %j', async (members, outcome) => {
    expect(await outcomeOf([sealPack(entries, bob)], trusting(alice, bob.jwk(members)))).toBe(outcome);
  });

  test('is invalid if it covers an anchor from after its key’s revocation', async () => {
    const authority = createAuthority('Test TSA');
    const value = authority.stamp(commitmentOf(receipts[0]), new Date('2026-11-05T00:00:00Z'));
    const anchored = sealPack([{ ...entries[0], anchors: [{ type: 'rfc3161', value }] }], bob);
    const trust = trusting(alice, bob.jwk({ status: 'revoked', revoked_at: '2026-11-04T00:00:00Z' }));
    const authorities = readAuthorities(Buffer.from(authority.pem));
    expect(await outcomeOf([anchored], { ...trust, authorities })).toBe('invalid: fail key_status');
  });

  test('does not pass as an agent’s receipt', async () => {
    const { bundle_signature: signature, ...filtered } = packOf(receipts, { members: { agent_id: alice.agent } });
    const payload = sealedMembers(filtered);
    const envelope = { payload, signature: { alg: 'Ed25519', kid: alice.kid, sig: signature } };
    for (const file of [
      { message_b64: base64(canonicalBytes(payload)), algorithm: 'Ed25519', signature },
      respelt(envelope, 'base64url', 'hex'),
    ]) {
      expect(await outcomeOf([file])).toBe('unverifiable: unchecked structure');
    }
  });
});

describe('a pack’s contents', () => {
  const origin = receipt({}, carol);
  const foreign = packEntry(origin, carol);
  const DOUBTED = 'unverifiable: unchecked key_status';

  test.each([
    ['none', [], {}, 'unverifiable'],
    ['shapes A and C', [...entries, messageEntry(alice)], {}, 'verified'],
    ['a default export', [...entries, messageEntry(alice)].map(withheld), {}, 'unverifiable: unchecked signed_bytes'],
    ['a wrong count', entries, { receipt_count: 4 }, 'invalid: fail pack_contents'],
    ['a mapping to an absent receipt', entries, { regime_mapping: { dora: ['sig_x'] } }, 'invalid: fail pack_contents'],
    ['a signature_id twice', [entries[0], entries[0]], {}, 'invalid: fail duplicate'],
    ['another customer’s receipt', [...entries, foreign], {}, 'unverifiable: unchecked organization'],
    ['such a receipt, bound by ours', [packEntry(receipt(binding(origin)), alice), foreign], {}, 'verified'],
    ['a manifest that lists the key', entries, { revocation_manifest: [{ kid: alice.kid }] }, DOUBTED],
    ['a manifest in another layout', entries, { revocation_manifest: { keys: [{ kid: alice.kid }] } }, DOUBTED],
  ])('%s', async (_, list, members, outcome) => {
    expect(await outcomeOf([sealPack(list, alice, { members })])).toContain(outcome);
  });

  test('a binding outside the pack exempts nothing', async () => {
    const files = [sealPack([foreign], alice), receipt(binding(origin))];
    expect(await outcomeOf(files)).toBe('unverifiable: unchecked organization');
  });

  test('the altered receipt is the one pointed out', async () => {
    const changed = { ...pack, receipts: entries.with(1, altered(entries[1])) };
    expect(verdictsOf(await inspect([changed], DIRECTORY))).toEqual(['verified', 'invalid', 'verified']);
  });

  test('a pack that is cut short is unverifiable', async () => {
    const text = JSON.stringify(pack);
    expect(await outcomeOf([{ text: text.slice(0, text.length / 2) }])).toMatch(/^unverifiable/);
  });

  test('an altered receipt cannot borrow the verdict of a list inside it', async () => {
    for (const file of [
      { ...altered(receipts[0]), receipts },
      { receipts, ...altered(receipts[0]) },
    ]) {
      expect(await outcomeOf([file])).not.toBe('verified');
    }
  });
});

describe('a counterparty binding', () => {
  const origin = receipt({}, carol);
  const supplied = packEntry(origin, carol);
  const [FAILS, OPEN] = ['invalid: fail counterparty', 'unverifiable: unchecked counterparty'];

  test.each([
    ['with its origin', {}, [supplied], 'verified'],
    ['with its origin respelt', {}, [respelt(supplied, 'base64url', 'base64')], 'verified'],
    ['without its origin', {}, [], OPEN],
    ['with its origin withheld', {}, [withheld(supplied)], `${OPEN}, unchecked signed_bytes`],
    ['with no scope', { scope: undefined }, [supplied], OPEN],
    ['to other bytes', { envelope_hash: base64(sha256('other')) }, [supplied], FAILS],
    ['with a malformed hash', { envelope_hash: 'abc' }, [supplied], FAILS],
    ['from the expected party', { expect_ack_from: alice.organization }, [supplied], 'verified'],
    ['from another party', { expect_ack_from: bob.kid }, [supplied], `${FAILS}, unchecked key_issuer`],
    ['with terms', { terms: { a: 1 }, terms_digest: base64(sha256('{"a":1}')) }, [supplied], 'verified'],
    ['with other terms', { terms: { a: 2 }, terms_digest: base64(sha256('{"a":1}')) }, [supplied], FAILS],
  ])('%s', async (_, members, others, outcome) => {
    expect(await outcomeOf([receipt(binding(origin, members)), ...others])).toBe(outcome);
  });

  test('the unsigned kid cannot make the signer the expected party', async () => {
    const { payload, signature } = receipt(binding(origin, { expect_ack_from: 'someone' }));
    const files = [{ payload, signature: { ...signature, kid: 'someone' } }, origin];
    const trust = trusting(alice.jwk({ kid: alice.organization }), carol);
    expect(await outcomeOf(files, trust)).toBe('unverifiable: unchecked key_issuer');
  });
});

describe('a client’s Merkle bundle', () => {
  const hex = (data) => sha256(data).toString('hex');
  const [a, b, c] = receipts.map((envelope) => hex(canonicalBytes(envelope)));
  const root = hex(hex(a + b) + hex(c + c));
  const verification = { merkle_root: root, receipt_hashes: [a, b, c] };
  const bundle = { merkle_root: root, receipt_count: 3, receipts, verification };
  const FAILS = 'invalid: fail merkle_root';

  test.each([
    ['whole', {}, 'verified'],
    ['of one receipt', { merkle_root: a, receipt_count: 1, receipts: [receipts[0]], verification: {} }, 'verified'],
    ['cut', { receipts: receipts.slice(0, 2), receipt_count: 2 }, FAILS],
    ['with its last leaf repeated', { receipts: [...receipts, receipts[2]] }, FAILS],
    ['with other listed hashes', { verification: { ...verification, receipt_hashes: [a, b] } }, FAILS],
  ])('%s', async (_, members, outcome) => expect(await outcomeOf([{ ...bundle, ...members }])).toBe(outcome));

  test('says that its root is not signed', async () => {
    expect(messagesOf(await inspect([bundle], DIRECTORY), 'note')).toContain('Nobody signed it');
  });
});
