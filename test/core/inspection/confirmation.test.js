import { expect, test } from 'vitest';
import { Chain } from '../../../scripts/mint/asqav';
import { createSigner, keySet } from '../../../scripts/mint/keys';
import { jobsWith } from '../../../src/core/inspection/jobs';
import { inspect, verdictsOf } from '../../support/inspect';
import { altered } from '../../support/story';

const [one, other] = [createSigner('one'), createSigner('other', { agent: 'agt_other' })];
const keys = [keySet(one, other)];
const chain = new Chain(one);
// A receipt of 5 MiB makes the work large enough for the pool.
const receipts = [chain.next({ note: 'x'.repeat(5 * 1024 * 1024) }), chain.next(), chain.next(), chain.next()];

function poolWhoseLibrarySays(answer) {
  const jobs = jobsWith(async () => (key, message) => message.length < 1e6 && answer);
  return { lanes: 1, warmUp() {}, endIdleThreads() {}, run: async (name, request) => jobs[name](request, {}) };
}

const verdictsWhere = async (answer, file) =>
  verdictsOf(await inspect([file], { keys, pool: poolWhoseLibrarySays(answer) }));

test('a quick library that rejects everything spoils no receipt', async () => {
  expect(await verdictsWhere(false, receipts)).toEqual(Array(4).fill('verified'));
});

test.each([1, 2, 3])('a quick library that accepts everything cannot pass an altered receipt %i', async (at) => {
  const verdicts = await verdictsWhere(true, receipts.with(at, altered(receipts[at])));
  expect(verdicts).toEqual(Array(4).fill('verified').with(at, 'invalid'));
});

test('nor a forged stretch that links to a good one, nor one that another key links to', async () => {
  const forger = new Chain({ ...one, sign: other.sign });
  const forged = [forger.next(), forger.next()];
  const cover = new Chain(other).next({ previousReceiptHash: forger.next().payload.previousReceiptHash, seq: 3 });
  expect((await verdictsWhere(true, [receipts[0], ...forged])).slice(1)).toEqual(['invalid', 'invalid']);
  expect((await verdictsWhere(true, [receipts[0], ...forged, cover])).slice(1, 3)).toEqual(['invalid', 'invalid']);
});
