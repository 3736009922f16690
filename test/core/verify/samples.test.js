import { describe, expect, test } from 'vitest';
import { readTrustFile } from '../../../src/core/intake/trustFiles';
import { inspect, problemsOf } from '../../support/inspect';
import { hasSamples, sample, sampleCases, sampleJson, sampleText } from '../../support/samples';
import { messagesOf, outcomeOf } from './support';

describe.skipIf(!hasSamples)('the sample tables', () => {
  const cases = [...sampleCases('asqav-cases.json'), ...sampleCases('acta-cases.json')];
  // The table expects `verified` of these. But vector 25, which the bundle also holds, has a `mode` and no `v`,
  // just as the fault case `no-version` does, and such a receipt is unverifiable.
  const lacksVersion = ({ files }) => /asqav-25|client-merkle-bundle/.test(files?.[0]);
  const inspectCase = ({ files, keys }) =>
    inspect(
      files.map((file) => sample(file)),
      { keys: keys ? [sample(keys)] : [] },
    );

  test.each(cases.filter((row) => !lacksVersion(row)))('$files: $why', async (row) => {
    expect(row.verdict).toContain((await inspectCase(row)).verdict);
  });

  test.each(cases.filter(lacksVersion))(
    '$files: only its missing version keeps it from being verified',
    async (row) => {
      const inspection = await inspectCase(row);
      expect([inspection, ...inspection.entries].flatMap(problemsOf)).toEqual(['unchecked structure']);
      expect(messagesOf(inspection, 'unchecked')).toMatch(/^It has a mode but no v/);
    },
  );
});

describe.skipIf(!hasSamples)('a format that is not read', () => {
  test.each([
    ['authproof-01-genesis-real-sdk/receipt.json', 'Authproof'],
    ['aerf-01-genesis/receipt.json', 'AERF'],
  ])('%s is named, and is unverifiable', async (file, name) => {
    const inspection = await inspect([sample('other-formats', file)]);
    expect(inspection.verdict).toBe('unverifiable');
    expect(messagesOf(inspection, 'unchecked')).toContain(name);
  });
});

describe.skipIf(!hasSamples)('the anchored production receipt', () => {
  const FOLDER = 'asqav/asqav-24-anchor-block-hash-prod';
  const path = (name) => sample(FOLDER, name);
  const authorities = () => readTrustFile(path('tsa_certs.pem'), 'authorities');
  const provenBy = async (trust) => {
    const { verdict, entries } = await inspect([path('receipt.json')], { keys: [path('jwks.json')], ...trust });
    expect(verdict).toBe('verified');
    return entries[0].summary.provenTime;
  };

  test('proves no time by itself', async () => expect(await provenBy({})).toBeUndefined());

  test('proves its time under the trusted authority', async () => {
    expect((await provenBy({ authorities: authorities() })).time).toBe(Date.parse('2026-09-04T08:01:16Z'));
  });

  test('proves its block under the supplied header', async () => {
    const headers = readTrustFile(path('bitcoin_headers.json'), 'headers');
    expect((await provenBy({ headers })).by).toMatch(/965,?451/);
  });

  test.each([
    ['2026-09-04T07:00:00Z', true, 'invalid: fail key_status'],
    ['2026-09-04T08:00:00Z', true, 'unverifiable: unchecked key_status'],
    ['2026-09-04T09:00:00Z', true, 'verified'],
    ['2026-09-04T09:00:00Z', false, 'unverifiable: unchecked key_status'],
  ])('with its key revoked at %s, authority trusted: %s', async (revoked_at, isTrusted, outcome) => {
    const key = { ...sampleJson(FOLDER, 'jwks.json').keys[0], status: 'revoked', revoked_at };
    const trust = { keys: [key], authorities: isTrusted ? authorities() : [] };
    expect(await outcomeOf([path('receipt.json')], trust)).toBe(outcome);
  });

  test('cannot lend its anchors to another receipt', async () => {
    const other = 'asqav/asqav-06-mldsa65-payload-prod';
    const borrower = { ...sampleJson(other, 'receipt.json'), anchors: sampleJson(FOLDER, 'receipt.json').anchors };
    expect(await outcomeOf([borrower], { keys: [sample(other, 'jwks.json')] })).toBe('invalid: fail anchor');
  });
});

describe.skipIf(!hasSamples)('the real run', () => {
  const path = (name) => sample('acta/veritasacta-verify', name);
  const run = (...more) => inspect([path('run-receipts.jsonl'), ...more], { keys: [path('run-key.derived.txt')] });

  test('has three denials, each with a reason', async () => {
    const calls = (await run()).entries.map(({ summary }) => summary.call);
    expect(calls).toHaveLength(22);
    expect(calls.filter(({ outcome, reason }) => outcome === 'denied' && reason)).toHaveLength(3);
  });

  test('has its first four calls opened by the calls log', async () => {
    const { verdict, entries } = await run(path('run-calls.first4.jsonl'));
    expect(verdict).toBe('verified');
    expect(entries.slice(0, 4).map(({ disclosures }) => disclosures.length)).toEqual([1, 1, 1, 1]);
  });
});

describe.skipIf(!hasSamples)('hidden fields', () => {
  const COMMITTED = ['protect-mcp-generated', 'committed.receipt', 'committed.disclosure', 'gateway-key.public'];
  const SALTED = ['veritasacta-verify', 'salted-commit.receipt', 'salted-commit.witness', 'salted-commit.jwks'];

  test.each([
    ['a disclosure', COMMITTED, '', '', 'verified', 2],
    ['a disclosure of another value', COMMITTED, 'WebFetch', 'Read', 'invalid', 1],
    ['a disclosure under another name', COMMITTED, /"name": ?"tool"/, '"name":"tier"', 'invalid', 1],
    ['a disclosure at another index', COMMITTED, /"index": ?1/, '"index":0', 'invalid', 1],
    ['a disclosure with a repeated member', COMMITTED, '"version"', '"version":1,"version"', 'unverifiable', 0],
    ['a witness', SALTED, '', '', 'verified', 2],
    ['a witness of another value', SALTED, 'linear', 'curved', 'invalid', 1],
    ['a witness under another name', SALTED, 'response.position', 'tool_name', 'invalid', 1],
  ])('%s', async (_, [folder, receipt, disclosure, keys], from, to, verdict, opened) => {
    const text = sampleText('acta', folder, `${disclosure}.json`).replace(from, to);
    const trust = { keys: [sample('acta', folder, `${keys}.json`)] };
    const inspection = await inspect([sample('acta', folder, `${receipt}.json`), { text }], trust);
    expect([inspection.verdict, inspection.entries[0].disclosures?.length ?? 0]).toEqual([verdict, opened]);
  });
});
