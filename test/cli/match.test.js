import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { ActaLog } from '../../scripts/mint/acta';
import { digestOf } from '../../scripts/mint/keys';
import { sha256Hex } from '../../src/core/bytes';
import { built } from '../support/inspect';
import { jsonLines, scratch } from '../support/scratch';
import { altered, keys, packOf, receiptsWith, resultOf, signer } from '../support/story';

const file = (content) => scratch().save('file.json', content);
const hashOf = (text) => `sha256:${sha256Hex(text)}`;

function run(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [built('cli.js'), ...args], { encoding: 'utf8' });
  return { status, stdout, stderr, json: args.includes('--json') && stdout ? JSON.parse(stdout) : undefined };
}

const match = (receipts, response, ...more) =>
  run('match', file(receipts), file(response), '--keys', file(keys[0]), ...more);

describe('match', () => {
  const refund = { amount: 18400, city: 'Zürich' };
  const changed = { ...refund, amount: 14800 };

  test('names a writer that does not conform, with its fix, and exits 0', () => {
    const receipts = receiptsWith(
      resultOf(null, { result_digest: hashOf('{"amount": 18400, "city": "Z\\u00fcrich"}') }),
    );
    const { status, stdout } = match(receipts, refund);
    expect(status).toBe(0);
    expect(stdout).toMatch(/hashed as Python’s json\.dumps\(value\)\n[^]*does not conform[^]*rfc8785\.dumps/);
  });

  test('finds no fault with a writer that the format prescribes', () => {
    const log = new ActaLog(signer);
    const receipt = log.next({ payload_digest: { output_hash: sha256Hex('{"b":1,"a":2}') } });
    const { json } = run('match', file(receipt), file('{ "b": 1, "a": 2 }'), '--json');
    expect(json).toMatchObject({ result: 'match', fix: null, receipts: [{ digest: 'result', signed: true }] });
  });

  test('makes no excuse for a changed value, and shows no receipt that may be another call’s', () => {
    const { status, stdout } = match(receiptsWith(resultOf(refund), resultOf({ other: 1 })), changed);
    expect(status).toBe(1);
    expect(stdout).toMatch(/Ruled out: .*lost decimal points.*\n.*So a value differs/);
    expect(stdout.match(/sha256:\w+/g)).toEqual([digestOf(changed)]);
    expect(stdout).not.toMatch(/Receipt \d|may have/);
  });

  test('does not call a digest signed that was put into a receipt', () => {
    const forged = altered(receiptsWith(resultOf(refund))[0], { result_digest: digestOf(changed) });
    expect(match(forged, changed, '--json')).toMatchObject({ status: 1, json: { receipts: [{ signed: false }] } });
    const { json } = run('verify', file(forged), '--keys', file(keys[0]), '--responses', file(changed), '--json');
    expect([json.verdict, json.responses]).toEqual(['invalid', { matched: 0, missing: 0, unclaimed: 1 }]);
  });

  test('proves nothing from a pack whose seal is broken', () => {
    const pack = packOf(receiptsWith(resultOf(refund), {}));
    expect(match(pack, refund).status).toBe(0);
    const { status, stdout } = match({ ...pack, receipts: pack.receipts.slice(0, 1), receipt_count: 1 }, refund);
    expect([status, stdout]).toEqual([2, expect.stringMatching(/^! MATCH .* seal .* is broken/)]);
  });

  test.each([
    [digestOf(refund).toUpperCase(), 2, 'match'],
    [digestOf(changed), 1, 'mismatch'],
    ['sha256:abc', 3, undefined],
  ])('takes the bare digest %s, which proves nothing', (digest, status, result) => {
    const answer = run('match', digest, file(refund), '--json');
    expect([answer.status, answer.json?.result]).toEqual([status, result]);
  });
});

test('verify tests other forms on the files that are left over, and counts part matches apart', () => {
  const { folder, save } = scratch();
  const dumped = resultOf(null, { result_digest: hashOf('{"b": 1.0, "a": 2}') });
  save('log.jsonl', jsonLines(receiptsWith(dumped, resultOf({ n: 1 }), resultOf({ n: 2 }))));
  save('call-1/response.json', { b: 1, a: 2 });
  save('call-2/response.json', 'data: {"n":1}\n\n');
  save('call-3/response.json', { n: 3 });
  const args = ['verify', folder, '--keys', file(keys[0])];
  const { json } = run(...args, '--json');
  expect(JSON.stringify(json.checks)).toMatch(/call-1.response.json was hashed as Python’s json.dumps.*rfc8785/);
  expect(json.receipts.map(({ response }) => response)).toEqual(['match', 'part-match', 'missing']);
  expect(run(...args).stdout).toMatch(/1 matched, 1 partly matched, 1 missing or altered, 1 file unclaimed[^]*call-3/);
});

describe('digest', () => {
  test.each([
    ['\ufeff{ "b": "é",\r\n "a": 1.50 }', '{"a":1.5,"b":"é"}', 0, /^$/],
    ['two\nlines', '"two\\nlines"', 0, /not JSON/],
    ['{"t":1.0}', '{"t":1}', 0, /Python’s numbers, it is sha256:cd6523ed/],
    ['[9007199254740993]', '[9007199254740992]', 2, /hashed as 9007199254740992/],
  ])('of %j is that of %j', (content, canonical, status, note) => {
    const stderr = expect.stringMatching(note);
    expect(run('digest', file(content))).toMatchObject({ status, stdout: `${hashOf(canonical)}\n`, stderr });
    expect(run('digest', file(content), '--canonical').stdout).toBe(canonical);
  });

  test('of bytes that are not text is theirs', () => {
    const { json } = run('digest', file(Buffer.of(0xff, 0)), '--json');
    expect(json).toEqual({ digest: hashOf(Buffer.of(0xff, 0)), form: 'raw bytes', loss: null, variants: [] });
  });

  test.each([
    ['[1e400]', /too large/],
    ['['.repeat(201), /200 levels/],
  ])('is refused for what has no canonical form', (content, message) => {
    expect(run('digest', file(content))).toMatchObject({
      status: 3,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
  });
});
