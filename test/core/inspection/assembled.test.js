// Evidence as people assemble it: several packs, wrappers of their own, and files that other programs have touched.
import { appendFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { actaKeySet, ActaLog } from '../../../scripts/mint/acta';
import { Chain, payloadDigest, signEnvelope } from '../../../scripts/mint/asqav';
import { annotate } from '../../../src/core/editing/annotations';
import { Inspector } from '../../../src/core/inspection/inspector';
import { summarise } from '../../../src/core/report/summary';
import { buildItems } from '../../../src/core/timeline/items';
import { inspect, trustIn } from '../../support/inspect';
import { hasSamples, sample, sampleJson, sampleText } from '../../support/samples';
import { jsonLines, scratch } from '../../support/scratch';
import {
  alice,
  altered,
  bob,
  chainOf,
  DIRECTORY,
  log,
  messagesOf,
  outcomeOf,
  packOf,
  receipt,
  respelt,
} from '../verify/support';

const receipts = chainOf(6);
const writer = new ActaLog(alice);
const acta = [writer.next(), writer.next({ decision: 'deny' }), writer.next()];
const actaTrust = { keys: [actaKeySet(alice)] };

describe('a container is a format’s only by that format’s marks or entries', () => {
  test.each([
    [{ merkle_root: 'ab'.repeat(32), receipts: acta }, 'verified'],
    [{ organization_id: 'acme', receipt_count: 3, receipts: acta }, 'verified'],
    [{ merkle_root: 'ab'.repeat(32), receipts }, 'unverifiable: unchecked merkle_root'],
    [{ organization_id: alice.organization, receipt_count: 6, receipts }, 'invalid: fail seal'],
    [{ receipts: acta, more: [altered(acta[0])] }, 'unverifiable: unchecked format'],
  ])('%#', async (file, outcome) => expect(await outcomeOf([file])).toBe(outcome));
});

test.each(['hex', 'base64'])(
  'a contradiction under either of two possible formats counts, with the signature in %s',
  async (spelling) => {
    const payload = { type: 'protectmcp:decision', issuer_id: alice.organization, context: { a: 1 } };
    const spelt = (context) => {
      const { signature, ...envelope } = signEnvelope(alice, { ...payload, payload_digest: payloadDigest(context) });
      return respelt({ ...envelope, signature: { ...signature, kid: alice.organization } }, 'base64url', spelling);
    };
    expect(await outcomeOf([spelt({ a: 1 })])).toBe('verified');
    expect(await outcomeOf([spelt({ a: 2 })])).toBe('invalid: fail payload_digest');
  },
);

test.each([
  ['active', 'verified'],
  ['rotated', 'verified'],
  ['retired', 'verified'],
  ...['disabled', 'inactive', 'expired', 'deleted', ''].map((status) => [status, 'unverifiable: unchecked key_status']),
])('a key whose status is “%s”', async (status, outcome) => {
  expect(await outcomeOf([log(...acta)], { keys: [actaKeySet(alice, { status })] })).toBe(outcome);
});

describe('members that a log shipper adds', () => {
  const shipped = (lines) => log(...lines.map((line) => ({ timestamp: '2027-01-01T00:00:00Z', host: 'h', ...line })));

  test('change no verdict, and an expected head is still found', async () => {
    expect(await outcomeOf([shipped(receipts)])).toBe('verified');
    const heads = summarise(await inspect([log(...acta)], actaTrust)).chains.map(({ head }) => head);
    const inspection = await inspect([shipped(acta)], { ...actaTrust, heads });
    expect(inspection.verdict).toBe('verified');
    expect(messagesOf(inspection, 'note')).toContain('set aside: timestamp, host');
  });

  test('are pointed out where they contradict a signed value', async () => {
    expect(messagesOf(await inspect([{ ...acta[1], decision: 'allow' }], actaTrust), 'note')).toMatch(
      /differ.*: decision/,
    );
  });
});

test('a nonce is a replay only for one agent, and only while its first receipt is live', async () => {
  const twice = (expires_at) => {
    const chain = new Chain(alice);
    return [
      chain.next({ nonce: 'n', issued_at: '2026-11-03T09:00:00Z', expires_at }),
      chain.next({ nonce: 'n', issued_at: '2026-11-03T11:00:00Z' }),
    ];
  };
  expect(await outcomeOf([twice('2026-11-03T12:00:00Z')])).toBe('invalid: fail nonce');
  expect(await outcomeOf([twice('2026-11-03T10:00:00Z')])).toBe('verified');
  expect(await outcomeOf([receipt({ nonce: 'n' }), receipt({ nonce: 'n' }, bob)])).toBe('verified');
});

test('a pack whose count was saved as 3.0 is verified, and one with all its integers so is not called altered', async () => {
  const text = JSON.stringify(packOf(receipts.slice(0, 3)));
  expect(await outcomeOf([{ text: text.replace('"receipt_count":3', '"receipt_count":3.0') }])).toBe('verified');
  const inspection = await inspect([{ text: text.replace(/":(\d+)([,}])/g, '":$1.0$2') }], DIRECTORY);
  expect([inspection.verdict, messagesOf(inspection, 'fail')]).toEqual(['unverifiable', '']);
});

test('packs of one name are told apart by their paths, and copies are counted once', async () => {
  const { save } = scratch();
  const packs = [packOf(receipts.slice(0, 4)), { ...packOf(receipts.slice(2)), end: '2030-01-01T00:00:00' }];
  const inspection = await inspect(
    [save('january/pack.json', packs[0]), save('february/pack.json', packs[1])],
    DIRECTORY,
  );
  const { headline, counts, facts } = summarise(inspection);
  expect(headline).toMatch(/^february\/pack.json: The seal does not hold/);
  expect(facts[0].text).toBe('Broken in february/pack.json');
  expect(messagesOf(inspection, 'note')).toContain('It is a copy of receipt 3 of january/pack.json.');
  expect(counts).toEqual([{ value: 'verified', count: 6 }]);
});

test('a quarter without its middle month is incomplete, even under its head, and says so in the headline', async () => {
  const months = [receipts.slice(0, 2), receipts.slice(4)].map((month) => packOf(month));
  const heads = summarise(await inspect([receipts], DIRECTORY)).chains.map(({ head }) => head);
  const inspection = await inspect(months, { ...DIRECTORY, heads });
  expect([inspection.verdict, ...buildItems(inspection).map(({ kind }) => kind)]).toEqual([
    'incomplete',
    'call',
    'call',
    'hole',
    'call',
    'call',
  ]);
  expect(summarise(inspection).headline).toContain('There is 1 hole, with 2 receipts missing.');
  const excerpt = await inspect(months, { ...DIRECTORY, allowGaps: true });
  expect([excerpt.verdict, summarise(excerpt).headline]).toEqual([
    'verified',
    expect.stringContaining('This excerpt has 1 hole'),
  ]);
});

test('a later ACTA stretch under another key is a hole, and no proof of a removal', async () => {
  const later = new ActaLog(bob);
  const [, second] = [later.next(), later.next({ issued_at: '2026-12-01T00:00:00Z' })];
  expect(await outcomeOf([log(...acta, second)], { keys: [actaKeySet(alice), actaKeySet(bob)] })).toBe(
    'incomplete: missing chain',
  );
});

test('a pack among the members of a run export keeps the folder from being verified', async () => {
  const run = { run: { id: 'arun_1', state: 'paused' }, suspension: { pending: [{ name: 'tool' }] } };
  expect(await outcomeOf([receipts, run])).toBe('verified');
  expect(await outcomeOf([receipts, { ...run, export: packOf([altered(receipts[0])]) }])).toBe(
    'unverifiable: unchecked format',
  );
});

describe('a log that changes while it is read', () => {
  const lines = jsonLines(receipts.slice(0, 3));
  const verdictAfter = async (change) => {
    const path = scratch().save('log.jsonl', lines);
    const onProgress = ({ label, done, total }) => label === 'Verifying' && done === total && change(path);
    return (await new Inspector().inspect({ inputs: [{ path }] }, trustIn(DIRECTORY), { onProgress })).verdict;
  };

  test('keeps its verdict if it only grew', async () => {
    expect(await verdictAfter((path) => appendFileSync(path, jsonLines([receipts[3]])))).toBe('verified');
  });

  test('loses it if it was also rewritten', async () => {
    const rewritten = lines.replace('"decision":"allow"', '"decision":"permi"') + jsonLines([receipts[3]]);
    expect(await verdictAfter((path) => writeFileSync(path, rewritten))).toBe('unverifiable');
  });
});

describe.skipIf(!hasSamples)('the real pack', () => {
  const PACK = 'asqav/audit-pack-2026-10-11/pack.json';
  const trust = () => ({
    keys: [sample(sampleJson('asqav-cases.json').find(({ files, keys }) => files[0] === PACK && keys).keys)],
  });

  test('with a decision changed has the finding on that member, with the signed value', async () => {
    const pack = sampleJson(PACK);
    const { payload } = pack.receipts.find((entry) => entry.payload);
    const signed = payload.decision;
    payload.decision = 'deny';
    const text = JSON.stringify(pack, null, 2);
    const inspection = await inspect([{ text }], trust());
    const [{ range, message }] = annotate(inspection).problems;
    expect(text.split('\n')[range.start.line].slice(range.start.column, range.end.column)).toBe('"decision": "deny"');
    expect(message).toContain(
      `payload.decision was changed after signing: it is "deny" here, but the signed value is "${signed}".`,
    );
  });

  test('without its second entry points to where the chain now starts', async () => {
    const pack = JSON.parse(sampleText(PACK));
    pack.receipts.splice(1, 1);
    const inspection = await inspect([pack], trust());
    expect(inspection.verdict).toBe('invalid');
    expect(buildItems(inspection).filter(({ kind }) => kind === 'break')).toMatchObject([
      { title: 'The chain now starts here' },
    ]);
  });
});

test('receipts that a CSV cell or Python has quoted are not passed over, and a script that names their members is', async () => {
  const json = JSON.stringify(acta[2]);
  const outcomeWith = (text) => outcomeOf([log(acta[0], acta[1]), { text }], actaTrust);
  expect(await outcomeWith(`time,message\n1,"${json.replaceAll('"', '""')}"\n`)).toBe('unverifiable: unchecked json');
  expect(await outcomeWith(`INFO ${json.replaceAll('"', "'")}\n`)).toBe('unverifiable: unchecked json');
  expect(await outcomeWith("print({'signature': receipt['sig']})\n")).toBe('verified');
});

test.each([
  ['a wrapper', (more) => ({ receipt: receipts[0], more }), 'unchecked structure'],
  ['a wrapper’s inner object', (more) => ({ data: { receipt: receipts[0], more } }), 'unchecked structure'],
  ['a pack', (more) => ({ ...packOf(receipts.slice(0, 1)), more }), 'unchecked format, unchecked seal'],
])('a receipt elsewhere in %s does not borrow the verdict of those that are read', async (_, around, problems) => {
  expect(await outcomeOf([around([{ signature_id: 'sig_1' }])])).toBe('verified');
  expect(await outcomeOf([around([altered(receipts[1])])])).toBe(`unverifiable: ${problems}`);
});
