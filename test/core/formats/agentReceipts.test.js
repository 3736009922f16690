import { describe, expect, test } from 'vitest';
import { actaKeySet } from '../../../scripts/mint/acta';
import { CredentialChain } from '../../../scripts/mint/agentReceipts';
import { digestOf } from '../../../scripts/mint/encoding';
import { summarise } from '../../../src/core/report/summary';
import { detailOf } from '../../../src/core/timeline/detail';
import { buildItems } from '../../../src/core/timeline/items';
import { inspect, verdictsOf } from '../../support/inspect';
import { hasSamples, sample, sampleJson } from '../../support/samples';
import { alice, bob, carol, DIRECTORY, log, messagesOf, outcomeOf } from '../verify/support';

const trusting = (signer, members) => ({ keys: [actaKeySet(signer, { kid: undefined, ...members })] });
const trust = trusting(alice);
const written = (write, chain = new CredentialChain(alice)) => write(chain);

describe('a rotation', () => {
  const [first, toBob, second, toCarol, third] = written((chain) => [
    chain.next(),
    chain.rotate(bob),
    chain.next(),
    chain.rotate(carol),
    chain.next(),
  ]);
  const all = [first, toBob, second, toCarol, third];

  test('passes trust forward, in any order, and the signer line says so', async () => {
    const inspection = await inspect([all.toReversed()], trusting(alice, { kid: 'did:agent:made-up#k1' }));
    expect(inspection.verdict).toBe('verified');
    expect(summarise(inspection).signers.filter(({ standing }) => /handed over/.test(standing))).toHaveLength(2);
  });

  test('passes no trust backward', async () => {
    expect(verdictsOf(await inspect([all], trusting(bob)))).toEqual([
      'unverifiable',
      'unverifiable',
      'verified',
      'verified',
      'verified',
    ]);
  });

  test('passes none to another chain', async () => {
    const other = new CredentialChain(bob, undefined, 'default-2').next();
    expect(verdictsOf(await inspect([[first, toBob, second, other]], trust)).at(-1)).toBe('unverifiable');
  });

  test.each([
    ['only came with the evidence', {}, [actaKeySet(alice, { kid: undefined })], 'self-consistent'],
    ['is revoked', trusting(alice, { status: 'revoked' }), [], 'self-consistent'],
  ])('passes none from a key that %s', async (_, options, beside, verdict) => {
    expect(verdictsOf(await inspect([[first, toBob, second], ...beside], options)).at(-1)).toBe(verdict);
  });

  test('is needed for a change of key, though both keys are trusted', async () => {
    const receipts = written((chain) => [chain.next(), Object.assign(chain, { signer: bob }).next()]);
    expect(await outcomeOf([receipts], { keys: [...trust.keys, ...trusting(bob).keys] })).toBe(
      'invalid: fail signature',
    );
  });

  test('that lies in a hole is named as a possible cause', async () => {
    expect(messagesOf(await inspect([first, second], trust), 'fail')).toMatch(/either .* changed .* or another key/);
  });

  test('by a stranger cannot discredit a trusted chain', async () => {
    const theirs = new CredentialChain(bob).rotate(carol);
    const ours = written((chain) => [chain.next(), chain.next()]);
    const verdicts = verdictsOf(await inspect([[theirs, ...ours], actaKeySet(bob, { kid: undefined })], trust));
    expect(verdicts.slice(1)).toEqual(['verified', 'verified']);
  });

  test('is followed by checkpoints', async () => {
    const records = written((chain) => [
      chain.next(),
      chain.checkpoint(),
      chain.rotate(bob),
      chain.checkpoint(),
      chain.next(),
      chain.checkpoint(),
    ]);
    expect(await outcomeOf([log(...records)], trust)).toBe('verified');
    expect(await outcomeOf([log(...records.toSpliced(4, 1))], trust)).toBe('invalid: fail chain_end');
  });
});

test.each([
  [{ terminal: true }, 'The chain has its end proved.'],
  [{}, 'The chain has an end that nothing pins, so later receipts may have been left out.'],
])('a last receipt with %j decides what is said of the end', async (members, limit) => {
  const receipts = written((chain) => [chain.next(), chain.next({ chain: members })]);
  expect(summarise(await inspect([receipts], trust)).limits).toEqual([limit]);
});

test.each([
  [
    'another issuer’s chain of the same name',
    () => [new CredentialChain(alice).next(), new CredentialChain(alice, 'did:agent:other').next()],
    'verified',
  ],
  [
    'a change of issuer',
    (chain) => [chain.next(), Object.assign(chain, { issuer: 'did:agent:other' }).next()],
    'invalid: fail chain',
  ],
  [
    'a link on number 1',
    (chain) => [chain.next({ chain: { previous_receipt_hash: digestOf(1) } })],
    'invalid: fail chain',
  ],
  ['a status without terminal', (chain) => [chain.next({ chain: { status: 'complete' } })], 'invalid: fail structure'],
  [
    'another event in the anchor log',
    (chain) => [chain.next(), { anchored_at: '', event_type: 'rotation', payload: {} }],
    'verified',
  ],
  [
    'a checkpoint of another history',
    (chain) => [chain.next(), written((other) => other.next({ action: { id: 'x' } }) && other.checkpoint())],
    'invalid: fail chain_end',
  ],
])('a log with %s', async (_, write, outcome) =>
  expect(await outcomeOf([log(...written(write))], trust)).toBe(outcome),
);

describe('installations that keep the default names', () => {
  const installation = (signer, id) => new CredentialChain(signer, 'did:agent-receipts-daemon:local', id);
  const run = (chain) => [1, 2, 3].map(() => chain.next({ action: { id: chain.signer.kid } }));
  const both = { keys: [...trust.keys, ...trusting(bob).keys] };

  test('have chains of their own, each with its checkpoints, holes and end', async () => {
    const [ours, theirs] = [installation(alice), installation(bob)];
    const [a, b] = [run(ours), [...run(theirs), theirs.rotate(carol), ...run(theirs)]];
    const anchors = log(ours.checkpoint(), theirs.checkpoint());
    expect(await outcomeOf([a, b, anchors], both)).toBe('verified');
    expect(await outcomeOf([a, b], trust)).toBe('unverifiable: unchecked signature');
    expect(await outcomeOf([a.with(0, { ...a[0], id: 'changed' }), b], both)).toBe('invalid: fail signature');
    expect(await outcomeOf([a.slice(1), b.slice(1)], both)).toBe('verified');
    expect(await outcomeOf([a.toSpliced(1, 1), b], both)).toBe('invalid: fail seq');
    expect(await outcomeOf([a.slice(0, 2), b, anchors], both)).toBe('invalid: fail chain_end');
  });

  test('are not made of one chain by removing its rotation', async () => {
    const [before, , after] = written((chain) => [run(chain), chain.rotate(bob), run(chain)], installation(alice));
    expect(await outcomeOf([before, after], both)).toBe('incomplete: missing seq');
  });

  test('do not have a checkpoint called forged for want of their earlier key', async () => {
    const write = (chain) => [...run(chain), chain.checkpoint(), chain.rotate(bob), ...run(chain)];
    const records = written(write, installation(alice));
    expect(await outcomeOf([records], trusting(bob))).toBe('unverifiable: unchecked signature');
    records[3].payload.timestamp = '2027-01-01T00:00:00Z';
    expect(await outcomeOf([records], trust)).toBe('invalid: fail signature');
  });

  test('miss a whole chain that a checkpoint names', async () => {
    const [kept, removed] = [installation(alice), installation(alice, 'default-2')];
    const files = [run(kept), run(removed) && log(kept.checkpoint(), removed.checkpoint())];
    expect(await outcomeOf(files, trust)).toBe('incomplete: missing chain_end');
    expect(await outcomeOf(files, { ...trust, allowGaps: true })).toBe('verified');
  });
});

test('a key that is published for someone else does not verify it', async () => {
  expect(await outcomeOf([new CredentialChain(alice).next()], DIRECTORY)).toBe('unverifiable: unchecked key_issuer');
});

test('its signed bytes do not verify in another format’s envelope', async () => {
  const { proof, ...payload } = new CredentialChain(alice).next();
  const signature = { alg: 'EdDSA', sig: proof.proofValue.slice(1) };
  expect(await outcomeOf([{ payload, signature }], trust)).toBe('unverifiable: unchecked format');
});

test('the timeline infers a denial, doubts any other failure, and counts unrecorded calls', async () => {
  const receipts = written((chain) => [
    chain.next(),
    chain.next({ outcome: { status: 'failure', error: 'blocked by policy: no deletes' } }),
    chain.next({ outcome: { status: 'failure', error: 'disk full' } }),
    chain.next({ action: { type: 'agent_receipts.events_dropped', emitter_metadata: { drop_count: 3 } } }),
  ]);
  const inspection = await inspect([receipts], trust);
  const items = buildItems(inspection);
  expect(items.map(({ outcome, basis }) => `${outcome} ${basis}`)).toEqual([
    'ran signed',
    'denied inferred',
    'denied-or-failed signed',
    'undefined signed',
  ]);
  expect(detailOf(items[0], inspection).answer).toBe('read_file ran and succeeded.');
  expect(summarise(inspection).headline).toContain('3 calls went unrecorded');
});

test('a sub-agent’s parent is looked for', async () => {
  const parent = new CredentialChain(alice).next();
  const delegation = { parent_chain_id: 'default', parent_receipt_id: parent.id, delegator: { id: parent.issuer.id } };
  const child = new CredentialChain(alice, undefined, 'default/agent/1').next({ subject: { delegation } });
  expect(messagesOf(await inspect([[parent, child]], trust), 'note')).toContain('receipt 1, which has the issuer');
  expect(messagesOf(await inspect([child], trust), 'note')).toContain('a receipt that was not supplied');
});

describe.skipIf(!hasSamples)('upstream’s files', () => {
  const path = (name) => sample('more-formats/agent-receipts', name);

  test('have a response and arguments that match their digests', async () => {
    const { coverage } = await inspect([path('generated/run.jsonl'), path('generated/bodies')], {
      keys: [path('keys/generated.pem')],
    });
    expect([coverage.results.size, coverage.arguments.size]).toEqual([1, 1]);
  });

  test('give the key of each did:key', async () => {
    for (const { did, public_key_hex: hex } of sampleJson('more-formats/agent-receipts/spec/did-key-vectors.json')
      .vectors) {
      const { entries } = await inspect([new CredentialChain(alice, did).next()]);
      expect(Buffer.from(entries[0].summary.attempt.embedded.bytes).toString('hex')).toBe(hex);
    }
  });
});
