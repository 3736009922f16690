import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { bitcoinProof, createAuthority, pendingProof } from '../../../scripts/mint/timestamps';
import { check, NOW, proof, RECEIPT, STAMPED, supplying, token, trusting } from './support.js';

const root = createAuthority('Root', { isCa: true });
const authority = createAuthority('Clock', { issuer: root });
const stamped = token(authority.stamp(RECEIPT, STAMPED));
const HOUR = 3_600_000;

describe('anchors', () => {
  test.each([[undefined], [null], [[]]])('that are %j leave the time unproved', (anchors) => {
    expect(check(anchors).checks).toMatchObject([{ code: 'proven_time', state: 'note' }]);
  });

  test.each([
    ['fail', {}],
    ['fail', 'text'],
    ['fail', [7]],
    ['fail', [token('not base64!')]],
    ['fail', [{ type: 'opentimestamps' }]],
    ['fail', [{ ...proof('not base64!'), status: 'pending' }]],
    ['fail', [{ ...proof(pendingProof(Buffer.from('other'))), status: 'failed' }]],
    ['note', [{ type: 'opentimestamps', status: 'pending' }]],
    ['note', [{ type: 'rfc3161', status: 'failed', value: 'timed out' }]],
    ['note', [{ type: 'ledger', value: '!' }]],
    ['note', [{}]],
    ['note', [proof('AAAA')]],
  ])('give a %s for %j', (state, anchors) => {
    expect(check(anchors)).toMatchObject({ states: [state], time: undefined });
  });

  test('point at the entry concerned', () => {
    expect(check([stamped, token('!')]).checks[1]).toMatchObject({ state: 'fail', at: ['anchors', 1] });
  });

  test('prove and disprove nothing where the committed bytes are unknown', () => {
    expect(check([stamped], trusting(root), { committed: [] })).toMatchObject({ states: ['note'], time: undefined });
  });

  test('try another spelling only on a mismatch, and make each once', () => {
    const made = [];
    function* spell(...spellings) {
      for (const spelling of spellings) yield (made.push(spelling), spelling);
    }
    check([stamped, stamped], trusting(root), { committed: spell(RECEIPT, 'unused') });
    const { states } = check([stamped, stamped], trusting(root), { committed: spell('exact', RECEIPT) });
    expect(states).toEqual(['pass', 'pass']);
    expect(made).toEqual([RECEIPT, 'exact', RECEIPT]);
  });

  test('prove the earliest time', () => {
    const later = token(authority.stamp(RECEIPT, new Date('2026-06-01')));
    expect(check([later, stamped, later], trusting(root)).time).toBe(STAMPED.getTime());
  });

  test('prove no time that is still to come', () => {
    const future = token(authority.stamp(RECEIPT, new Date(NOW + HOUR)));
    expect(check([future], trusting(root))).toMatchObject({ states: ['note'], time: undefined });
  });

  test('note an `issued_at` after the proven time, allowing for a block’s looser clock', () => {
    const block = bitcoinProof(RECEIPT, 1, STAMPED);
    const lastAfter = (lead, anchor, trust) =>
      check([anchor], trust, { issuedAt: STAMPED.getTime() + lead }).checks.at(-1).state;
    expect(lastAfter(1000, stamped, trusting(root))).toBe('pass');
    expect(lastAfter(HOUR, stamped, trusting(root))).toBe('note');
    expect(lastAfter(HOUR, proof(block.value), supplying(block.headers))).toBe('pass');
    expect(lastAfter(3 * HOUR, proof(block.value), supplying(block.headers))).toBe('note');
  });

  test('are examined up to a limit', () => {
    const { states, text } = check(Array(1000).fill(stamped));
    expect(states).toHaveLength(17);
    expect(text).toContain('first 16');
  });
});

describe('hostile anchors', () => {
  const block = bitcoinProof(RECEIPT, 900_000, STAMPED);
  const trust = { ...trusting(root), headers: supplying(block.headers).headers };
  const edit = fc.record({
    at: fc.nat(),
    remove: fc.nat(2),
    insert: fc.uint8Array({ maxLength: 2 }),
    keep: fc.boolean(),
  });

  /** An edit with `keep` leaves the length alone, so that it gets past the outermost length check. */
  function mutate(value, edits) {
    const bytes = [...Buffer.from(value, 'base64')];
    for (const { at, remove, insert, keep } of edits)
      bytes.splice(at % bytes.length, keep ? insert.length : remove, ...insert);
    return Buffer.from(bytes).toString('base64');
  }

  test.each([
    ['token', stamped],
    ['token without attributes', token(authority.stamp(RECEIPT, STAMPED, { signedAttributes: false }))],
    ['proof', proof(block.value)],
  ])('a mutated %s proves its own time or none', (_, { type, value }) => {
    fc.assert(
      fc.property(fc.array(edit, { minLength: 1, maxLength: 3 }), (edits) => {
        const { states, time } = check([{ type, value: mutate(value, edits) }], trust);
        expect(time).toBe(states[0] === 'pass' ? STAMPED.getTime() : undefined);
        expect(states).not.toContain('unchecked');
      }),
    );
  });

  test.each([stamped, proof(block.value)])('$type cut short anywhere is a note', ({ type, value }) => {
    const bytes = Buffer.from(value, 'base64');
    for (let length = 0; length < bytes.length; length++) {
      expect(check([{ type, value: bytes.toString('base64', 0, length) }], trust).states).toEqual(['note']);
    }
  });

  test('random operations prove nothing', () => {
    const start = Buffer.from(block.value, 'base64').subarray(0, 65);
    const operation = fc.constantFrom('ff', '08', '02', '03', 'f001aa', 'f100', 'f0ff', '000588960d73d7190103a0f736');
    fc.assert(
      fc.property(fc.array(operation, { maxLength: 12 }), (operations) => {
        const value = Buffer.concat([start, Buffer.from(operations.join(''), 'hex')]).toString('base64');
        expect(check([proof(value)], trust).time).toBeUndefined();
      }),
    );
  });

  test('arbitrary JSON proves nothing', () => {
    const type = fc.oneof(fc.constantFrom('rfc3161', 'opentimestamps'), fc.jsonValue());
    const entry = fc.record({ type, value: fc.oneof(fc.base64String(), fc.jsonValue()), status: fc.jsonValue() });
    fc.assert(fc.property(fc.oneof(fc.jsonValue(), fc.array(entry)), (anchors) => !check(anchors, trust).provenTime));
  });
});
