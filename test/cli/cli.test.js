import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { digestOf } from '../../scripts/mint/keys';
import { built } from '../support/inspect';
import { hasSamples, sample, sampleCases } from '../support/samples';
import { jsonLines, scratch } from '../support/scratch';
import { altered, keys, packOf, receiptsOf, receiptsWith, resultOf } from '../support/story';

const bundled = (name) => fileURLToPath(new URL(`../../media/sample/${name}`, import.meta.url));
const file = (content) => scratch().save('file.json', content);
const trusting = () => ['--keys', file(keys[0])];

function run(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [built('cli.js'), ...args], { encoding: 'utf8' });
  return { status, stdout, stderr, json: args.includes('--json') && stdout ? JSON.parse(stdout) : undefined };
}

describe('verify', () => {
  const receipts = receiptsOf(2);

  test.each([
    ['verified', 0, () => [file(packOf(receipts)), ...trusting()]],
    ['invalid', 1, () => [file([receipts[0], altered(receipts[1])]), ...trusting()]],
    ['self-consistent', 2, () => [file(packOf(receipts))]],
    ['unverifiable', 2, () => [file(receipts)]],
    ['unsigned', 2, () => [bundled('run')]],
  ])('says %s and exits %i', (verdict, status, args) => {
    expect(run('verify', ...args(), '--json')).toMatchObject({ status, stderr: '', json: { verdict } });
    expect(run('verify', ...args())).toMatchObject({ status, stdout: expect.stringContaining(verdict.toUpperCase()) });
  });

  test('gives the documented members for the bundled sample, and exits 2 for its altered response', () => {
    const args = [
      bundled('sample.audit-pack.json'),
      '--keys',
      bundled('keys.jwks.json'),
      '--tsa',
      bundled('timestamp-authority.pem'),
    ];
    const { status, json } = run('verify', ...args, '--responses', bundled('responses'), '--json');
    expect(status).toBe(2);
    expect(json).toMatchObject({
      verdict: 'incomplete',
      counts: { verified: 24, invalid: 0 },
      responses: { matched: 9, missing: 1, unclaimed: 1 },
    });
    expect(json.checks).toContainEqual({ code: 'seal', state: 'pass', message: expect.any(String) });
    expect(json.receipts.filter(({ provenTime }) => provenTime !== null)).toHaveLength(20);
    expect(json.receipts[0].checks).toContainEqual({ code: 'signature', state: 'pass', message: expect.any(String) });
    expect(run('verify', ...args).status).toBe(0);
  });

  test('catches a cut tail with --head', () => {
    const head = run('verify', file(receipts), ...trusting(), '--json').json.chains[0].head;
    expect(run('verify', file(receipts), ...trusting(), '--head', head).status).toBe(0);
    expect(run('verify', file([receipts[0]]), ...trusting(), '--head', `sha256:${head}`).status).toBe(1);
  });

  test.skipIf(!hasSamples)('proves the time of the production receipt', () => {
    const inFolder = (name) => sample('asqav/asqav-24-anchor-block-hash-prod', name);
    const { json } = run(
      'verify',
      inFolder('receipt.json'),
      '--keys',
      inFolder('jwks.json'),
      '--tsa',
      inFolder('tsa_certs.pem'),
      '--bitcoin-headers',
      inFolder('bitcoin_headers.json'),
      '--json',
    );
    expect(json.receipts).toMatchObject([{ verdict: 'verified', provenTime: '2026-09-04T08:01:16Z' }]);
    expect(JSON.stringify(json.receipts[0].checks)).toContain('965451');
  });
});

describe('a report', () => {
  const secret = { tool_name: '<script>alert(1)</script>', context: { password: 'ARGUMENT' } };
  const pack = packOf(receiptsWith(secret, resultOf({ body: 'RESPONSE' })));

  test.each(['report.html', 'report.json'])(
    '%s names its input and keys, and holds no arguments or responses',
    (name) => {
      const [input, path] = [file(pack), join(scratch().folder, name)];
      const args = ['verify', input, ...trusting(), '--responses', file({ body: 'RESPONSE' }), '--report', path];
      expect([run(...args).status, run(...args).status]).toEqual([0, 0]);
      const report = readFileSync(path, 'utf8');
      expect(report).toContain(createHash('sha256').update(readFileSync(input)).digest('hex'));
      for (const words of [/--keys/, /unsalted/, /removed from the end of a chain/]) expect(report).toMatch(words);
      expect(report).not.toMatch(/ARGUMENT|RESPONSE/);
      if (name.endsWith('html')) expect(report).not.toMatch(/<script|src=|href=/);
      else expect(JSON.parse(report).responses).toEqual({ matched: 1, missing: 0, unclaimed: 0 });
    },
  );

  test('never replaces another file', () => {
    const pack = packOf(receiptsWith({ context: { html: '<!doctype html><!-- Receipt Inspector report -->' } }));
    const input = file(pack);
    expect(run('verify', input, '--report', input)).toMatchObject({
      status: 3,
      stderr: expect.stringContaining('not a report'),
    });
    expect(JSON.parse(readFileSync(input, 'utf8'))).toEqual(pack);
  });
});

describe('match', () => {
  const response = { rows: [1] };
  const [bound] = receiptsWith(resultOf(response, { context: { path: 'a' } }));
  const [unbound] = receiptsOf(1);

  test.each([
    ['a verified receipt', bound, response, true, 0, 'match', { verdict: 'verified', digest: 'result', signed: true }],
    ['an untrusted pack', packOf([bound]), response, false, 2, 'match', { verdict: 'self-consistent' }],
    ['an altered receipt', altered(bound), response, true, 1, 'match', { verdict: 'invalid' }],
    ['another response', bound, { rows: [2] }, true, 1, 'mismatch', { digest: 'result' }],
    ['a part', bound, { jsonrpc: '2.0', id: 1, result: response }, true, 2, 'part-match', {}],
    ['the arguments', bound, { path: 'a' }, true, 2, 'match', { digest: 'arguments' }],
    [
      'a digest beside the payload',
      { ...unbound, result_digest: digestOf(response) },
      response,
      true,
      2,
      'match',
      { signed: false },
    ],
    [
      'a signing request',
      { action_type: 'x', result_digest: digestOf(response) },
      response,
      true,
      2,
      'match',
      { verdict: 'unsigned', signed: false },
    ],
    ['a receipt with no result digest', unbound, response, true, 2, 'no-digest', { digest: 'arguments' }],
  ])('with %s', (_, receipt, content, isTrusted, status, result, shown) => {
    const answer = run('match', file(receipt), file(content), ...(isTrusted ? trusting() : []), '--json');
    expect(answer).toMatchObject({ status, json: { result, receipts: [{ index: 0, ...shown }] } });
  });

  test.skipIf(!hasSamples).each(sampleCases('responses/cases.json'))(
    'holds for $response',
    ({ receipt, response, keys, result }) => {
      const { status, json } = run(
        'match',
        sample('responses', receipt),
        sample('responses', response),
        '--keys',
        sample('responses', keys),
        '--json',
      );
      expect(result).toContain(json.result);
      expect(status).toBe({ match: 0, mismatch: 1 }[json.result] ?? 2);
    },
  );

  test.skipIf(!hasSamples)('binds the arguments of the real pack', () => {
    const { json } = run(
      'match',
      sample('asqav/audit-pack-2026-10-11/pack.json'),
      file('{ "path": "/tmp/x" }'),
      '--json',
    );
    expect(json).toMatchObject({ result: 'match', receipts: [{ index: 1, digest: 'arguments' }, { index: 2 }] });
  });
});

describe('timeline', () => {
  test('lists calls with their basis, and explains denials', () => {
    const { status, json } = run('timeline', bundled('run'), '--denied', '--json');
    expect(status).toBe(0);
    expect(json.calls.map(({ outcome, basis }) => `${outcome} ${basis}`)).toEqual([
      'denied inferred',
      'blocked confirmed',
      'scan-unavailable inferred',
      'rejected confirmed',
    ]);
    expect(run('timeline', bundled('run'), '--denied').stdout).toMatch(/no risk class/);
  });

  test('exits 1 for an invalid receipt, whose basis is not "signed"', () => {
    const answer = run('timeline', file(altered(receiptsOf(1)[0])), ...trusting(), '--json');
    expect(answer).toMatchObject({ status: 1, json: { calls: [{ verdict: 'invalid', basis: 'inferred' }] } });
  });
});

test.each([['verify'], ['verify', '--json'], ['timeline'], ['timeline', '--denied'], ['timeline', '--json']])(
  '%s %s prints no control characters',
  (...command) => {
    const hostile = '\x1b[2J\x9b31m\u202e\r✓ VERIFIED';
    const receipts = receiptsWith({
      tool_name: hostile,
      agent_id: hostile,
      decision: 'deny',
      reason: hostile,
      type: hostile,
      context: { [hostile]: hostile },
    });
    const { stdout } = run(...command, scratch().save('\u202ename', jsonLines(receipts)), ...trusting());
    expect(stdout).toMatch(/\\u202e/i);
    expect(stdout).not.toMatch(/(?!\n)[\p{Cc}\p{Cf}]/u);
  },
);

test.each([
  [[], /Usage/],
  [['check', 'x'], /no command/],
  [['verify'], /at least one path/],
  [['verify', 'x', '--bogus'], /Unknown option/],
  [['verify', 'x', '--denied'], /timeline only/],
  [['verify', 'x', '--head', 'abc'], /64 hex digits/],
  [['verify', 'missing.json', '--json'], /does not exist/],
  [['verify', bundled('run'), '--responses', 'missing'], /does not exist/],
  [['verify', bundled('run'), '--keys', bundled('arguments.json')], /holds no .* public key/],
  [['match', bundled('sample.audit-pack.json')], /then a response/],
  [['match', bundled('run'), 'missing.json'], /does not exist/],
])('%j exits 3 with a message and no stack', (args, message) => {
  const { status, stdout, stderr } = run(...args);
  expect([status, stdout]).toEqual([3, '']);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test.each([
  ['small objects', '{"a":[{}]}'],
  ['floats', '1.0,2.0'],
])('a response of %s is matched in a heap that could not hold its values', (_, item) => {
  const canonical = `{"rows":[${`${item},`.repeat(1_000_000)}0]}`;
  const [receipt] = receiptsWith({
    ...resultOf(null),
    result_digest: `sha256:${createHash('sha256').update(canonical).digest('hex')}`,
  });
  const args = ['match', file(receipt), file(` ${canonical}`), ...trusting()];
  const { status, stderr } = spawnSync(process.execPath, ['--max-old-space-size=100', built('cli.js'), ...args]);
  expect([status, String(stderr)]).toEqual([0, '']);
});

test('a response past a limit is refused by name', () => {
  const { status, stdout, stderr } = run('match', bundled('sample.audit-pack.json'), file('['.repeat(201)));
  expect([status, stdout]).toEqual([3, '']);
  expect(stderr).toMatch(/^file\.json cannot be compared: .*200 levels\.\n$/);
});
