import { generateKeyPairSync, sign } from 'node:crypto';
import { expect, test } from 'vitest';
import { dsseEnvelope, inTotoStatement } from '../../../scripts/mint/dsse';
import { keySet } from '../../../scripts/mint/keys';
import { Inspector } from '../../../src/core/inspection/inspector';
import { summarise } from '../../../src/core/report/summary';
import { inspect, trustIn } from '../../support/inspect';
import { scratch } from '../../support/scratch';
import { alice, bob, carol, messagesOf, outcomeOf, trusting } from '../verify/support';

const text = Buffer.from('hello');
const envelope = (...signers) => dsseEnvelope(signers, text, 'text/plain');

test('one signature under a trusted key is enough, and the others are reported', async () => {
  const inspection = await inspect(
    [envelope(carol, { ...bob, sign: carol.sign }, alice)],
    trusting(alice, { ...bob.jwk() }),
  );
  expect(inspection.verdict).toBe('verified');
  expect(messagesOf(inspection, 'note')).toMatch(/does not hold\.\n.*its key is missing/);
  expect(messagesOf(inspection, 'note')).toContain('is not interpreted');
  expect(summarise(inspection).limits.join()).toContain('1 receipt has content that is not interpreted');
});

test('the signature that counts follows a change of trust', async () => {
  const { save } = scratch();
  save('keys.json', keySet(alice, bob));
  const [inputs, inspector] = [[{ path: save('envelope.json', envelope(alice, bob)) }], new Inspector()];
  expect((await inspector.inspect({ inputs }, trustIn())).verdict).toBe('self-consistent');
  expect((await inspector.inspect({ inputs }, trustIn(trusting(bob)))).verdict).toBe('verified');
});

test('an ECDSA signature may be in DER', async () => {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const envelopes = Array.from({ length: 20 }, (_, at) =>
    dsseEnvelope([{ sign: (bytes) => sign('sha256', bytes, privateKey) }], Buffer.of(at), 'a'),
  );
  expect(await outcomeOf([envelopes], { keys: [publicKey.export({ format: 'jwk' })] })).toBe('verified');
});

test.each([
  [
    'a repeated member in its payload',
    dsseEnvelope([alice], Buffer.from('{"a":1,"a":2}')),
    'unverifiable: unchecked json',
  ],
  ['a payload that is not base64', { ...envelope(alice), payload: '*' }, 'unverifiable: unchecked structure'],
  ['too many signatures', envelope(...Array(17).fill(alice)), 'unverifiable: unchecked limit'],
])('an envelope with %s', async (_, file, outcome) => expect(await outcomeOf([file], trusting(alice))).toBe(outcome));

const batch = (batchId, seqStart, seqEnd) => ({ batchId, instanceId: 'one', seqStart, seqEnd, envelopeHash: batchId });

test.each([
  ['that adds up', {}, 'verified'],
  [
    'whose table does not add up',
    { summary: { totalActions: 3, byVerdict: { allowed: 2 } } },
    'invalid: fail structure',
  ],
  ['with a batch twice', { sourceBatches: [batch('a', 0, 1), batch('a', 2, 3)] }, 'invalid: fail structure'],
  ['with batches that overlap', { sourceBatches: [batch('a', 0, 2), batch('b', 2, 3)] }, 'invalid: fail structure'],
  ['with a subject that is no batch', { sourceBatches: [batch('b', 0, 2)] }, 'invalid: fail structure'],
  ['of another level', { verificationLevel: 'L2' }, 'unverifiable: unchecked structure'],
])('a signed fleet report %s', async (_, members, outcome) => {
  const predicate = {
    verificationLevel: 'L1',
    summary: { totalActions: 2, byVerdict: { allowed: 2 } },
    sourceBatches: [batch('a', 0, 1), batch('b', 2, 3)],
    ...members,
  };
  const statement = inTotoStatement('https://pipelab.org/attestation/fleet-receipt/v1', predicate, [
    { digest: { sha256: 'a' } },
  ]);
  const report = dsseEnvelope([alice], statement);
  report.signatures[0].key_purpose = 'fleet-report-signing';
  expect(await outcomeOf([report], trusting(alice))).toBe(outcome);
});
