import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ActaLog } from '../../../scripts/mint/acta';
import { flatReceipt, messageEntry, packEntry, signEnvelope, withheld } from '../../../scripts/mint/asqav';
import { base64, canonicalBytes, digestOf } from '../../../scripts/mint/encoding';
import { sealedMembers } from '../../../scripts/mint/pack';
import { rereadReceipt } from '../../../src/core/intake/reread';
import { inspect, problemsOf, verdictsOf } from '../../support/inspect';
import { alice, altered, bob, chainOf, DIRECTORY, outcomeOf, packOf, receipt } from './support';

const envelope = receipt({ context: { list: [1, 0.5, null, true], nested: { é: '😀' } } });
const acta = new ActaLog(alice).next({ action_readback: { payload_preview: { a: 1 }, redacted_fields: ['a'] } });
const flat = flatReceipt(alice, { result_digest: digestOf(1), metadata: { a: 1 } });
const entry = messageEntry(alice);
const pack = packOf(chainOf(2), { keys: [alice] });
const UNSIGNED_IN_FLAT = ['payload', 'algorithm', 'key_id', 'anchors', 'signature_b64'];

/** Stand for literals that no JavaScript value prints as. */
const LITERALS = ['1e999', '-1e999', '1.0', '9007199254740993', '1e-999'].map((literal) => `literal ${literal}`);
const toFile = (value) => ({ text: JSON.stringify(value).replace(/"literal ([^"]+)"/g, '$1') });
const anyValue = fc.oneof(
  fc.constantFrom(null, true, false, 0, -1, 1e300, '', 'x', '\ud800', [], {}, [[]], [null], ...LITERALS),
  fc.constantFrom(...['__proto__', 'toString', 'toJSON', 'length'].map((name) => ({ [name]: 1 }))),
  fc.jsonValue({ maxDepth: 2 }),
);

function pathsIn(value) {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([name, child]) => [[name], ...pathsIn(child).map((path) => [name, ...path])]);
}

function replaced(value, [name, ...rest], leaf) {
  const child = rest.length > 0 ? replaced(value[name], rest, leaf) : leaf;
  return Array.isArray(value) ? value.with(Number(name), child) : { ...value, [name]: child };
}

/** `value` with one member replaced or removed. */
const changesTo = (value, paths = pathsIn(value)) =>
  fc
    .tuple(fc.constantFrom(...paths), fc.option(anyValue, { nil: undefined }))
    .map(([path, leaf]) => replaced(value, path, leaf));

describe('no change to a signed value stays verified', () => {
  const message = JSON.parse(Buffer.from(entry.message_b64, 'base64'));
  const flatSigned = Object.fromEntries(Object.entries(flat).filter(([name]) => !UNSIGNED_IN_FLAT.includes(name)));
  const cleared = (members) => Object.fromEntries(Object.keys(members).map((name) => [name, undefined]));
  const excuses = fc.constantFrom(
    {},
    { signed_bytes_withheld: true },
    { type: 'signature' },
    { signed_envelope: envelope },
  );

  test.each([
    ['an envelope', envelope.payload, (payload) => ({ ...envelope, payload })],
    ['a flat receipt', flatSigned, (members) => ({ ...flat, ...cleared(flatSigned), ...members })],
    ['shape C', message, (members) => ({ ...entry, message_b64: base64(Buffer.from(toFile(members).text)) })],
    ['an ACTA receipt', acta.payload, (payload) => ({ ...acta, payload })],
    ['a pack', sealedMembers(pack), (members) => ({ ...pack, ...members }), (members) => sealedMembers(members)],
  ])('in %s', async (_, signed, present, covered = (members) => members) => {
    expect(await outcomeOf([present(signed)])).toBe('verified');
    const textOf = (members) => JSON.stringify(covered(JSON.parse(JSON.stringify(members))));
    const changes = changesTo(signed).map((members) => JSON.parse(JSON.stringify(members)));
    await fc.assert(
      fc.asyncProperty(changes, excuses, async (members, blocker) => {
        fc.pre(textOf(members) !== textOf(signed));
        const file = { ...present(members), ...blocker };
        if (signed.receipts) for (const name of Object.keys(signed)) file[name] = members[name];
        expect((await inspect([toFile(file)], DIRECTORY)).verdict).not.toBe('verified');
      }),
    );
  });
});

test('neither layout nor the order of members changes a verdict', async () => {
  const files = [envelope, altered(envelope), flat, entry, withheld(entry), acta, pack, { ...pack, end: null }];
  const shuffled = (value, ranks) => {
    if (Array.isArray(value)) return value.map((item) => shuffled(item, ranks));
    if (typeof value !== 'object' || value === null) return value;
    const members = Object.entries(value).map(([name, child]) => [name, shuffled(child, ranks), ranks.next().value]);
    return Object.fromEntries(members.sort((a, b) => a[2] - b[2]));
  };
  const outcomes = new Map();
  for (const file of files) outcomes.set(file, await outcomeOf([file]));
  const layouts = fc.constantFrom('', ' ', '\t', '    ', '\r\n');
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...files),
      fc.infiniteStream(fc.noBias(fc.nat())),
      layouts,
      async (file, ranks, indent) => {
        expect(await outcomeOf([{ text: JSON.stringify(shuffled(file, ranks), null, indent) }])).toBe(
          outcomes.get(file),
        );
      },
    ),
  );
});

describe('the order of receipts changes no verdict', () => {
  const numbered = chainOf(5);
  const writer = new ActaLog(alice);

  test.each([
    ['with seq', [...numbered, numbered[1], altered(numbered[2]), ...chainOf(2, {}, bob)]],
    ['without seq, at one instant', chainOf(6, { seq: undefined, issued_at: '2026-11-03T09:00:00Z' })],
    ['in an ACTA bundle', Array.from({ length: 6 }, () => writer.next())],
  ])('%s', async (_, receipts) => {
    const verdictsFor = async (order) => {
      const verdicts = verdictsOf(await inspect([order.map((index) => receipts[index])], DIRECTORY));
      return Object.fromEntries(order.map((index, at) => [index, verdicts[at]]));
    };
    await fc.assert(
      fc.asyncProperty(fc.shuffledSubarray([...receipts.keys()], { minLength: 2 }), async (order) => {
        expect(await verdictsFor(order)).toEqual(await verdictsFor(order.toSorted((a, b) => a - b)));
      }),
    );
  });
});

describe('a member of the wrong type breaks no reader', () => {
  const optional =
    `counterparty_binding risk_snapshot authored_by authorized_under_mandate metadata expires_at hash_algo
    key_thumbprint result_digest reason signature signed_envelope message_b64 message_sha256 public_key_b64 signed_at
    signature_envelope receipt_type action result _redacted committed_fields_root disclosures attributes data`.split(
      /\s+/,
    );
  const field = { name: 'a', value: 1, salt: 'AA', proof: { index: 0, treeSize: 2, siblings: ['00'] } };
  const records = {
    'a pack entry': packEntry(envelope, alice),
    'a flat receipt': flat,
    'shape C': entry,
    'an ACTA receipt': acta,
    'a pack': pack,
    'a Merkle bundle': {
      merkle_root: '',
      receipt_count: 1,
      receipts: [envelope],
      verification: { receipt_hashes: [''] },
    },
    'a disclosure': { type: 'scopeblind.selective_disclosure.v0', parent_receipt_hash: '', disclosures: [field] },
    'a witness': { disclosures: { a: { salt: 's', plaintext: 1, expected_commitment: '' } } },
    'a logged call': { tool: 'a', input: {}, decision: 'deny', request_id: 'r', v: 2, timestamp: 1 },
    'a failure to sign': { type: 'scopeblind.signing_failure.v1', previousReceiptHash: '', timestamp: 1 },
  };
  const withOptional = (value) => changesTo(value, [...pathsIn(value), ...optional.map((name) => [name])]);
  const isRead = async (record) => {
    const inspection = await inspect([toFile(record), acta], DIRECTORY);
    expect([inspection, ...inspection.entries].flatMap(problemsOf)).not.toContain('unchecked worker');
    for (const read of inspection.entries) rereadReceipt(read)?.explain(read.disclosures);
  };

  test.each(Object.entries(records))('in %s', (_, record) => fc.assert(fc.asyncProperty(withOptional(record), isRead)));

  test('in a payload whose signature holds', async () => {
    const signable = withOptional(envelope.payload).filter((payload) => !JSON.stringify(payload).includes('\\ud'));
    const signed = signable.map((payload) => signEnvelope(alice, JSON.parse(canonicalBytes(payload))));
    await fc.assert(fc.asyncProperty(signed, isRead));
  });
});
