import { describe, expect, test } from 'vitest';
import { actaKeySet, ActaLog } from '../../../scripts/mint/acta';
import { Chain, packEntry, withheld } from '../../../scripts/mint/asqav';
import { digestOf, hashOf } from '../../../scripts/mint/encoding';
import { keySet } from '../../../scripts/mint/keys';
import { inspect, verdictsOf } from '../../support/inspect';
import {
  alice,
  altered,
  bob,
  chainOf,
  DIRECTORY,
  forger,
  log,
  messagesOf,
  outcomeOf,
  receipt,
  trusting,
} from './support';

const BROKEN = 'invalid: fail chain';
const DANGLING = 'unverifiable: unchecked chain';
const GAP = 'invalid: fail seq';
const WITHHELD = 'unverifiable: unchecked signed_bytes';

const [r1, r2, r3, r4, r5] = chainOf(5);
const hidden = (envelope) => withheld(packEntry(envelope, alice));

describe('an agent’s chain', () => {
  const [u1, , u3, , u5] = chainOf(5, { seq: undefined });
  const after = (before, members) => receipt({ previousReceiptHash: hashOf(before.payload), ...members });
  const [b1, b2] = chainOf(2, {}, bob);

  test.each([
    ['whole', [[r1, r2, r3]], 'verified'],
    ['starting part-way', [[r3, r4]], 'verified'],
    ['interleaved with another agent’s', [[r1, b1, r2, b2]], 'verified'],
    [
      'in exports that overlap',
      [
        [r1, r2, r3],
        [r2, r3, r4],
      ],
      'verified',
    ],
    ['with a receipt twice in one file', [[r1, r2, r2, r3]], 'verified'],
    [
      'in January and March',
      [
        [r4, r5],
        [r1, r2],
      ],
      'incomplete: missing seq',
    ],
    ['with a gap that another file fills', [[r1, r3], r2], 'verified'],
    ['with a gap that seq proves', [[r1, r2, r4]], GAP],
    ['with such a gap after a late start', [[r2, r4]], GAP],
    ['with such a gap, and a file before it', [r1, [r2, r4]], GAP],
    ['with a gap and no seq', [[u1, u3]], DANGLING],
    ['with two late starts and no seq', [[u3, u5]], DANGLING],
    ['with a link that holds and a seq that jumps', [r1, after(r1, { seq: 3 })], GAP],
    ['with a link that holds and a seq that falls', [r3, after(r3, { seq: 1 })], GAP],
    ['with the next seq and another link', [r1, after(r5, { seq: 2 })], BROKEN],
    ['forking', [[u1, after(u1, { seq: undefined }), after(u1, { seq: undefined, tool_name: 'x' })]], BROKEN],
    ['with one seq twice', [r1, receipt({ tool_name: 'x' })], `${GAP}, unchecked chain`],
    ['starting twice', [[u1, receipt({ seq: undefined, tool_name: 'x' })]], DANGLING],
    ['partly withheld', [[r1, hidden(r2), r3]], WITHHELD],
    ['exported both withheld and whole', [[r1, r2].map(hidden), [r1, r2]], WITHHELD],
    ['beside a hosted reply that redacts nothing', [[r1, r2], { ...r2, type: 'signature' }], 'verified'],
    ['with a nonce twice', [[r1, after(r1, { seq: 2, nonce: r1.payload.nonce })]], 'invalid: fail nonce'],
  ])('%s', async (_, files, outcome) => expect(await outcomeOf(files)).toBe(outcome));

  test('a hole between files is counted, and named by both its sides', async () => {
    const inspection = await inspect([r1, r4], DIRECTORY);
    expect(inspection.holes).toMatchObject([{ missing: 2, next: inspection.entries[1] }]);
    expect(messagesOf(inspection, 'missing')).toContain('between receipt 1 of file1.json and receipt 1 of file2.json');
  });

  test.each([
    ['a hole between files', [r1, r4], 'verified'],
    ['a hole in one file', [[r1, r2, r4]], 'verified'],
    ['a link that its counter contradicts', [r1, after(r5, { seq: 2 })], BROKEN],
    ['a counter that its link contradicts', [r1, after(r1, { seq: 3 })], GAP],
  ])('an excerpt with %s', async (_, files, outcome) => {
    expect(await outcomeOf(files, { ...DIRECTORY, allowGaps: true })).toBe(outcome);
  });

  test('another agent’s missing key does not excuse a gap', async () => {
    expect(await outcomeOf([[r1, r3, b1]], trusting(alice))).toBe('invalid: fail seq, unchecked signature');
  });

  test.each([
    ['a value', altered(r2)],
    ['its seq', altered(r2, { seq: 3 })],
    ['its agent', altered(r2, { agent_id: 'agt_other' })],
    ['its link', altered(r2, { previousReceiptHash: hashOf('other') })],
    ['its seq, once withheld', altered(hidden(r2), { seq: 9 })],
    ['its signature, by removal', { payload: altered(r2).payload }],
    ['its key', packEntry(receipt(altered(r2).payload, forger), forger)],
  ])('a receipt with %s changed does not make its neighbours invalid', async (_, changed) => {
    const [first, middle, last] = verdictsOf(await inspect([[r1, changed, r3]], DIRECTORY));
    expect([first, middle === 'verified', last === 'invalid']).toEqual(['verified', false, false]);
  });

  test('a withheld entry cannot stand in for a receipt that is here', async () => {
    const inspection = await inspect([[r1, r2, r3], altered(hidden(r2), { seq: 9 })], DIRECTORY);
    expect(verdictsOf(inspection)).toEqual(['verified', 'verified', 'verified', 'unverifiable']);
  });

  test('a receipt under a carried key cannot discredit a trusted one', async () => {
    const inspection = await inspect([[r1, new Chain(forger).next()], keySet(forger)], DIRECTORY);
    expect(verdictsOf(inspection)).toEqual(['verified', 'invalid']);
  });

  test('a pack’s entry and the bare receipt are one receipt', async () => {
    const { entries, chains } = await inspect([packEntry(r1, alice), r1, r2], DIRECTORY);
    expect(entries[1].copyOf).toBe(entries[0]);
    expect(chains.map(({ length }) => length)).toEqual([2]);
  });
});

describe('an ACTA chain', () => {
  const trust = { keys: [actaKeySet(alice)] };
  const writer = new ActaLog(alice);
  const [a1, a2, a3, a4] = [1, 2, 3, 4].map(() => writer.next());
  const linked = (previousReceiptHash, members) => new ActaLog(alice).next({ previousReceiptHash, ...members });
  const bundle = (...receipts) => ({ format: 'scopeblind:audit-bundle', receipts });
  const failure = { type: 'scopeblind.signing_failure.v1', previousReceiptHash: digestOf(a1) };
  const rival = linked(digestOf(a1), { decision: 'deny' });
  const copy = { ...a1, extra: 1 };
  const early = linked(undefined, { spec: 'draft-farley-acta-signed-receipts-01' });

  test.each([
    ['whole', [log(a1, a2, a3)], 'verified'],
    ['starting part-way', [log(a3, a4)], 'verified'],
    ['with a bare link', [log(a1, linked(hashOf(a1)))], 'verified'],
    ['starting again', [log(a1, a2, linked(null))], 'verified'],
    ['in two files with a gap', [log(a1), log(a3, a4)], 'incomplete: missing chain'],
    ['with an overlap', [log(a1, a2, a1, a2, a3)], 'verified'],
    ['with an overlap, the later export first', [log(a2, a3, a1, a2, a3, a4)], 'verified'],
    ['with a line removed', [log(a1, a3)], BROKEN],
    ['with a line removed and an empty list in its place', [log(a1, [], a3)], BROKEN],
    ['with a line removed and an earlier one repeated', [log(a1, a1, a3)], BROKEN],
    ['with lines exchanged', [log(a1, a3, a2)], 'verified'],
    ['with the lines after a gap moved to the front', [log(a4, a1, a2)], BROKEN],
    ['with a gap between its lines and a list', [log(a4, [a2])], BROKEN],
    ['with a fork behind a repeated line', [log(a1, a2, a1, rival)], DANGLING],
    ['with a fork from a copy', [log(a1, a2, copy, linked(digestOf(copy), { decision: 'deny' }))], DANGLING],
    [
      'in a bundle with a fork from a copy',
      [bundle(a1, a2, copy, linked(digestOf(copy), { decision: 'deny' }))],
      DANGLING,
    ],
    ['with a gap moved to the front, at one instant', [log(linked(digestOf(a3)), a1)], BROKEN],
    ['with a fork between two files', [log(a1, a2), log(a1, rival)], DANGLING],
    ['in a bundle with a fork', [bundle(a1, a2, rival)], DANGLING],
    ['with a link to the payload alone', [log(a1, linked(digestOf(a1.payload)))], BROKEN],
    ['with such a link under an early draft', [log(early, linked(digestOf(early.payload)))], 'verified'],
    ['with an upper-case link', [linked(hashOf(a1).toUpperCase())], BROKEN],
    ['with an empty link', [linked('')], BROKEN],
    ['with another algorithm’s link', [linked(`sha512:${hashOf(a1)}`)], DANGLING],
    ['through a failure to sign', [log(a1, failure, linked(digestOf(failure)))], 'unsigned'],
    [
      'with a line that cannot be read',
      [{ text: `${log(a1).text}{"payload":x}\n${log(a3).text}` }],
      'unverifiable: unchecked json',
    ],
    ['with an altered line', [log(a1, altered(a2), a3)], 'invalid: fail signature'],
    ['in a bundle, reversed', [bundle(a4, a3, a2)], 'verified'],
    ['in a bundle with a gap', [bundle(a1, a3)], DANGLING],
    ['in a bundle with a gap, reversed', [bundle(a3, a1)], DANGLING],
  ])('%s', async (_, files, outcome) => expect(await outcomeOf(files, trust)).toBe(outcome));

  test.each([
    ['a log', log(a1, a2, copy)],
    ['a bundle', bundle(a1, a2, { ...a2, extra: 1 })],
  ])('in %s gains no call and no chain from a copy with another unsigned member', async (_, file) => {
    const { entries, chains } = await inspect([file], trust);
    expect([entries.filter(({ copyOf }) => !copyOf).length, chains.length]).toEqual([2, 1]);
  });

  test('its head is the hash of the whole last receipt', async () => {
    const heads = [hashOf(a3)];
    expect(await outcomeOf([log(a1, a2, a3)], { ...trust, heads })).toBe('verified');
    expect(await outcomeOf([log(a1, a2)], { ...trust, heads })).toBe('invalid: fail expected_head');
  });
});

describe('an expected head', () => {
  const options = { ...DIRECTORY, heads: [hashOf(r3.payload)] };

  test.each([
    ['at the end', [r1, r2, r3], 'verified'],
    ['before the end', [r2, r3, r4], 'verified'],
    ['cut off', [r1, r2], 'invalid: fail expected_head'],
    ['withheld', [r2, r3].map(hidden), WITHHELD],
    ['cut off a withheld export', [r1, r2].map(hidden), 'invalid: fail expected_head, unchecked signed_bytes'],
    [
      'perhaps redacted',
      [r2, { ...r3, type: 'signature', signature_id: 'sig_1', payload: null }],
      'unverifiable: unchecked expected_head, unchecked signed_bytes',
    ],
  ])('%s', async (_, file, outcome) => expect(await outcomeOf([file], options)).toBe(outcome));
});
