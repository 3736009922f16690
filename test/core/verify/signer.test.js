import { describe, expect, test } from 'vitest';
import { actaKeySet, ActaLog } from '../../../scripts/mint/acta';
import { Chain, commitmentOf, flatReceipt, messageEntry, packEntry } from '../../../scripts/mint/asqav';
import { canonicalBytes } from '../../../scripts/mint/encoding';
import { createSigner, keySet } from '../../../scripts/mint/keys';
import { bitcoinProof, createAuthority } from '../../../scripts/mint/timestamps';
import { readAuthorities, readBlockHeaders } from '../../../src/core/anchors/timeSources';
import { inspect, verdictsOf } from '../../support/inspect';
import {
  alice,
  altered,
  bob,
  carol,
  chainOf,
  DIRECTORY,
  forger,
  messagesOf,
  OTHER_ORGANIZATION,
  outcomeOf,
  receipt,
  respelt,
  signer,
  trusting,
} from './support';

const MISSING = 'unverifiable: unchecked signature';
const FORGED = 'invalid: fail signature';
const withKid = (envelope, kid) => ({ ...envelope, signature: { ...envelope.signature, kid } });

describe('where the key comes from', () => {
  test.each([
    ['trusted', [receipt()], DIRECTORY, 'verified'],
    ['in a key file beside it', [receipt(), keySet(alice)], {}, 'self-consistent'],
    ['in the entry', [packEntry(receipt(), alice)], {}, 'self-consistent'],
    ['nowhere', [receipt()], {}, MISSING],
    ['not on this page of the directory', [receipt()], trusting(bob, carol), MISSING],
    ['a forger’s, in the entry', [packEntry(receipt({}, forger), forger)], DIRECTORY, 'self-consistent'],
  ])('%s', async (_, files, trust, outcome) => expect(await outcomeOf(files, trust)).toBe(outcome));

  test('a missing key is named, with where to get it', async () => {
    const { entries } = await inspect([receipt()]);
    expect(entries[0].signer.needs).toContain(alice.agent);
    expect(entries[0].signer.checks[0].advice).toContain('jwks.json');
  });

  test.each([
    ['as its kid', { kid: alice.kid }],
    ['as its kid and its organization', { kid: alice.kid, org_id: alice.kid, issuer_id: undefined }],
    ['through the receipt alone', { kid: undefined }],
  ])('a carried key that takes a trusted key’s name %s is invalid', async (_, members) => {
    const files = [withKid(receipt({}, forger), alice.kid), keySet(forger.jwk(members))];
    expect(await outcomeOf(files)).toMatch(/^invalid.*fail key_trust/);
  });
});

describe('a signature that holds under no key', () => {
  const unassigned = (key, members) => key.jwk({ agent_id: undefined, ...members });
  const [first, second] = chainOf(2);

  test.each([
    ['the signed agent’s key', [altered(first)], DIRECTORY, FORGED],
    ['the one key of its kid', [withKid(altered(first), alice.kid)], trusting(unassigned(alice)), FORGED],
    ['a key that verified its like', [first, altered(second)], trusting(unassigned(alice)), FORGED],
    ['a key of its organization', [altered(first)], trusting(unassigned(alice)), MISSING],
    ['a key called by the organization’s id', [first], trusting(unassigned(bob, { kid: bob.organization })), MISSING],
    ['a key that verified another agent', [receipt({}, bob), first], trusting(bob), MISSING],
    [
      'the trusted key of its kid, beside a namesake',
      [withKid(altered(first), alice.kid), keySet(unassigned(bob, { kid: alice.kid }))],
      trusting(unassigned(alice)),
      FORGED,
    ],
  ])('tried under %s', async (_, files, trust, outcome) => expect(await outcomeOf(files, trust)).toBe(outcome));

  test('a signed thumbprint decides before the agent does', async () => {
    const [old, current] = ['old', 'current'].map((name) => createSigner(name, { agent: alice.agent }));
    expect(await outcomeOf([receipt({}, old)], trusting(current))).toBe(MISSING);
    expect(await outcomeOf([altered(receipt({}, current))], trusting(current))).toBe(FORGED);
    expect(await outcomeOf([receipt({ key_thumbprint: old.thumbprint }, current)], trusting(current))).toBe(
      'invalid: fail key_thumbprint',
    );
  });

  test('“generated” names no one key', async () => {
    const [ours, theirs] = ['ours', 'theirs'].map((name) => signer(name, { kid: 'generated' }));
    const trust = { keys: [actaKeySet(ours)] };
    expect(await outcomeOf([new ActaLog(theirs).next({ public_key: undefined })], trust)).toBe(MISSING);
    expect(await outcomeOf([new ActaLog(theirs).next()], trust)).toBe('self-consistent');
  });
});

describe('an agent whose key was rotated', () => {
  const keys = Array.from({ length: 70 }, (_, index) => signer(`key ${index}`, { agent: alice.agent }));

  test('keeps one chain across its keys', async () => {
    const first = receipt({}, keys[0]);
    const chain = new Chain(keys[1]);
    chain.next(first.payload);
    expect(await outcomeOf([[first, chain.next()]], trusting(keys[1], keys[0]))).toBe('verified');
  });

  test.each([
    ['the twelfth trusted key', [receipt({}, keys[11])], trusting(...keys), 'verified'],
    ['a key too far down to try', [receipt({}, keys[69])], trusting(...keys), MISSING],
    ['such a key, named by its kid', [flatReceipt(keys[69])], trusting(...keys), 'verified'],
    ['the twelfth carried key', [receipt({}, keys[11]), keySet(...keys)], {}, MISSING],
    ['no key, among many carried ones', [altered(receipt()), keySet(...keys)], DIRECTORY, FORGED],
  ])('signed with %s', async (_, files, trust, outcome) => expect(await outcomeOf(files, trust)).toBe(outcome));
});

describe('a trusted key that is someone else’s', () => {
  const posing = { ...carol, organization: alice.organization };
  const bare = { agent_id: undefined };
  const WRONG_ISSUER = 'invalid: fail key_issuer';

  test.each([
    ['another issuer’s', receipt({}, posing), carol.jwk(), WRONG_ISSUER],
    ['the same, respelt as hex', respelt(receipt({}, posing), 'base64url', 'hex'), carol.jwk(), WRONG_ISSUER],
    [
      'known by org_id alone',
      receipt({ org_id: undefined }, posing),
      carol.jwk({ issuer_id: undefined }),
      WRONG_ISSUER,
    ],
    [
      'with its own org_id',
      receipt({ org_id: OTHER_ORGANIZATION }, posing),
      carol.jwk({ issuer_id: undefined }),
      WRONG_ISSUER,
    ],
    [
      'whose kid is the issuer',
      receipt({ org_id: undefined }, posing),
      carol.jwk({ kid: alice.organization }),
      WRONG_ISSUER,
    ],
    ['on a flat receipt', flatReceipt(posing), carol.jwk(), WRONG_ISSUER],
    ['whose kid is the organization', flatReceipt(posing), carol.jwk({ kid: alice.organization }), WRONG_ISSUER],
    ['on an ACTA receipt', new ActaLog(carol).next({ issuer_id: undefined, issuer: 'x' }), carol.jwk(), WRONG_ISSUER],
    [
      'known by a label',
      flatReceipt(alice),
      alice.jwk({ issuer_id: 'Acme', org_id: undefined }),
      'unverifiable: unchecked key_issuer',
    ],
    ['another agent’s', receipt({ agent_id: alice.agent }, bob), bob.jwk(), 'unverifiable: unchecked key_agent'],
    ['no agent’s, on shape C', messageEntry(alice), alice.jwk(bare), 'unverifiable: unchecked key_agent'],
  ])('%s', async (_, file, key, outcome) => expect(await outcomeOf([file], trusting(key))).toBe(outcome));

  test('an organization’s id has no case', async () => {
    expect(await outcomeOf([flatReceipt(alice, { org_id: alice.organization.toUpperCase() })])).toBe('verified');
  });

  test('a bare copy of the key does not free it from its entry', async () => {
    const trust = { keys: [{ public_key: carol.jwk().public_key }, keySet(carol)] };
    expect(await outcomeOf([receipt({}, posing)], trust)).toBe(WRONG_ISSUER);
  });
});

describe('a key’s status', () => {
  const [BEFORE, ISSUED, AFTER] = ['2026-11-01T00:00:00Z', '2026-11-03T09:00:00Z', '2026-11-05T00:00:00Z'];
  const [FAILS, DOUBTED] = ['invalid: fail key_status', 'unverifiable: unchecked key_status'];
  const shapes = [
    receipt(),
    respelt(receipt(), 'base64url', 'hex'),
    flatReceipt(alice),
    messageEntry(alice),
    new ActaLog(alice).next(),
  ];

  test.each([
    [{ status: 'compromised' }, FAILS],
    [{ status: 'revoked', revocation_reason: 'Compromised', revoked_at: AFTER }, FAILS],
    [{ status: undefined }, DOUBTED],
    [{ status: 'unknown' }, DOUBTED],
    [{ status: 'decommissioned' }, DOUBTED],
    [{ status: 'revoked' }, DOUBTED],
    [{ status: 'revoked', revoked_at: ISSUED }, FAILS],
    [{ status: 'revoked', revoked_at: 'soon' }, FAILS],
    [{ status: 'revoked', revoked_at: 5 }, FAILS],
    [{ status: 'revoked', revoked_at: AFTER }, DOUBTED],
    [{ status: 'Suspended', suspended_at: BEFORE }, FAILS],
    [{ status: 'rotated' }, 'verified'],
    [{ valid_from: ISSUED, valid_until: AFTER }, 'verified'],
    [{ valid_from: AFTER }, 'invalid: fail key_window'],
    [{ valid_until: ISSUED }, 'invalid: fail key_window'],
    [{ valid_until: 5 }, 'unverifiable: unchecked key_window'],
  ])('%j applies in every format', async (members, outcome) => {
    for (const shape of shapes) expect(await outcomeOf([shape], trusting(alice.jwk(members)))).toBe(outcome);
  });

  const revoked = alice.jwk({ status: 'revoked', revoked_at: BEFORE });
  const padding = Array.from({ length: 300 }, (_, index) => alice.jwk({ kid: `alias ${index}` }));

  test.each([
    ['a trusted revocation, carried as active', [keySet(alice)], trusting(revoked), FAILS],
    ['a trusted revocation, then an older file', [], { keys: [keySet(revoked), keySet(alice)] }, FAILS],
    ['a carried revocation', [keySet(revoked)], DIRECTORY, DOUBTED],
    ['a carried revocation after much else', [keySet(...padding, revoked)], DIRECTORY, DOUBTED],
  ])('the stricter wins: %s', async (_, carried, trust, outcome) => {
    expect(await outcomeOf([receipt(), ...carried], trust)).toBe(outcome);
  });

  test('a compromised key cannot discredit the receipts of a sound one', async () => {
    const trust = trusting(alice, forger.jwk({ status: 'compromised' }));
    const inspection = await inspect([[receipt(), receipt({}, forger)]], trust);
    expect(verdictsOf(inspection)).toEqual(['verified', 'invalid']);
  });

  describe('with proof of time', () => {
    const authority = createAuthority('Test TSA');
    const authorities = readAuthorities(Buffer.from(authority.pem));
    const stamp = (bytes, time) => [{ type: 'rfc3161', value: authority.stamp(bytes, new Date(time)) }];
    const stamped = (time, envelope = receipt()) => ({ ...envelope, anchors: stamp(commitmentOf(envelope), time) });
    const trust = { ...trusting(alice.jwk({ status: 'revoked', revoked_at: AFTER })), authorities };

    test('a receipt passes only if it is proved older than the revocation', async () => {
      expect(await outcomeOf([stamped(AFTER)], trust)).toBe('verified');
      expect(await outcomeOf([stamped('2026-11-05T00:00:01Z')], trust)).toBe(DOUBTED);
    });

    test.each([
      [120, 'verified'],
      [119, DOUBTED],
    ])('a block dated %i minutes before the revocation gives %s', async (minutes, outcome) => {
      const envelope = receipt();
      const time = new Date(Date.parse(AFTER) - minutes * 60_000);
      const { value, headers } = bitcoinProof(commitmentOf(envelope), 900_000, time);
      const anchored = { ...envelope, anchors: [{ type: 'opentimestamps', value }] };
      expect(await outcomeOf([anchored], { ...trust, headers: readBlockHeaders(JSON.stringify(headers)) })).toBe(
        outcome,
      );
    });

    test('a backdated token is invalid', async () => {
      const late = stamped('2026-11-06T00:00:00Z');
      const token = Buffer.from(late.anchors[0].value, 'base64');
      token.write('20261104', token.indexOf('20261106'));
      const inspection = await inspect(
        [{ ...late, anchors: [{ type: 'rfc3161', value: token.toString('base64') }] }],
        trust,
      );
      expect([inspection.verdict, inspection.entries[0].summary.provenTime]).toEqual(['invalid', undefined]);
    });

    test('another receipt’s anchor is invalid', async () => {
      const { anchors } = stamped(ISSUED, receipt({ tool_name: 'other' }));
      expect(await outcomeOf([{ ...receipt(), anchors }], { ...DIRECTORY, authorities })).toBe('invalid: fail anchor');
    });

    test('an anchor over the payload alone does not date a signature, even in shape C', async () => {
      const { payload, ...entry } = packEntry(receipt(), alice);
      const anchors = stamp(canonicalBytes(payload), ISSUED);
      expect(await outcomeOf([{ ...entry, anchors }], trust)).toMatch(/^invalid: fail anchor/);
    });

    test.each(['base64', 'hex'])('an anchor survives the signature’s respelling as %s', async (spelling) => {
      expect(await outcomeOf([respelt(stamped(ISSUED), 'base64url', spelling)], trust)).toBe('verified');
    });

    test('an authority that is not trusted leaves the verdict alone', async () => {
      const inspection = await inspect([stamped(ISSUED)], DIRECTORY);
      expect(inspection.verdict).toBe('verified');
      expect(messagesOf(inspection, 'note')).toContain('No time is proved');
    });
  });
});
