import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { ActaLog, actaKeySet } from '../../../scripts/mint/acta';
import { CredentialChain } from '../../../scripts/mint/agentReceipts';
import { Chain } from '../../../scripts/mint/asqav';
import { createSigner, digestOf, keySet } from '../../../scripts/mint/keys';
import { PipelockLog } from '../../../scripts/mint/pipelock';
import { summarise } from '../../../src/core/report/summary';
import { writeReport } from '../../../src/core/report/write';
import { inspect } from '../../support/inspect';
import { jsonLines, scratch } from '../../support/scratch';

const [alice, bob, gateway, other] = ['alice', 'bob', 'gateway', 'other'].map((agent) =>
  createSigner(agent, { algorithm: 'Ed25519', agent }),
);
const keys = [keySet(alice, bob), actaKeySet(gateway), actaKeySet(other)];

/** Ten receipts, of which those from `changedFrom` on differ from the honest ones. */
const history = (chain, changedFrom = 10, change = { tool_name: 'rewritten' }) =>
  Array.from({ length: 10 }, (_, at) => chain.next(at < changedFrom ? {} : change));
const WRITERS = { Asqav: () => new Chain(alice), ACTA: () => new ActaLog(gateway) };
const logOf = (receipts) => ({ text: jsonLines(receipts) });

async function reportOn(logs, options) {
  const path = join(scratch().folder, 'report.json');
  await writeReport(await inspect(logs.map(logOf), { keys, ...options }), path, 'Trusted');
  return path;
}

const compare = (logs, baseline, options) => inspect(logs.map(logOf), { keys, baseline, ...options });
const fatesOf = ({ verdict, continuity }) => [verdict, ...continuity.chains.map(({ fate }) => fate)];

/** Each covers the first five honest receipts. Every later release has to read them. */
const pinned = (format, name) =>
  fileURLToPath(new URL(`reports/${format.toLowerCase()}-${name}.json`, import.meta.url));

describe.each(Object.entries(WRITERS))('an %s chain that a report knew up to its fifth receipt', (format, writer) => {
  const honest = history(writer());
  const [rewritten, restarted] = [history(writer(), 3), history(writer(), 0)];

  // The last column is for a report from release 0.1, where that cannot tell as much.
  test.each([
    ['links to the head', honest.slice(5), ['verified', 'continued']],
    ['overlaps the head', honest.slice(2), ['verified', 'continued']],
    ['is the same again', honest.slice(0, 5), ['verified', 'continued']],
    ['resumes after a hole', honest.slice(7), ['incomplete', 'hole'], format === 'ACTA' && ['incomplete', 'short']],
    ['stops short', honest.slice(0, 4), ['incomplete', 'short']],
    ['was rewritten', rewritten, ['invalid', 'other']],
    ['was rewritten up to the head', rewritten.slice(0, 5), ['invalid', 'other']],
    [
      'was rewritten, and starts late',
      rewritten.slice(2),
      ['invalid', 'other'],
      format === 'ACTA' && ['incomplete', 'short'],
    ],
    [
      'follows another head',
      rewritten.slice(5),
      format === 'ACTA' ? ['incomplete', 'hole'] : ['invalid', 'other'],
      format === 'ACTA' && ['incomplete', 'short'],
    ],
    ['starts afresh', restarted.slice(0, 2), ['invalid', 'other'], ['incomplete', 'short']],
  ])('%s', async (_, receipts, expected, underOld) => {
    expect((await compare([receipts])).verdict).toBe('verified');
    for (const baseline of [await reportOn([honest.slice(0, 5)]), pinned(format, 'with-chain-ids')])
      expect(fatesOf(await compare([receipts], baseline))).toEqual(expected);
    expect(fatesOf(await compare([receipts], pinned(format, '0.1')))).toEqual(underOld || expected);
  });

  test('may have a hole in an excerpt, but no other history', async () => {
    const baseline = await reportOn([honest.slice(0, 5)]);
    const excerpt = await compare([honest.slice(7)], baseline, { allowGaps: true });
    expect([excerpt.verdict, summarise(excerpt).headline]).toEqual([
      'verified',
      expect.stringMatching(/hole.*earlier report/),
    ]);
    expect((await compare([rewritten], baseline, { allowGaps: true })).verdict).toBe('invalid');
  });

  test('may be idle, is then named in the headline, and is still known to the next report', async () => {
    const newcomer = history(format === 'ACTA' ? new ActaLog(other) : new Chain(bob));
    const first = await reportOn([honest.slice(0, 5)]);
    for (const baseline of [first, pinned(format, '0.1')]) {
      const idle = await compare([newcomer], baseline);
      expect(fatesOf(idle)).toEqual(['verified', 'idle']);
      expect(summarise(idle).headline).toContain(idle.continuity.chains[0].known.name);
    }
    const second = await reportOn([newcomer], { baseline: first });
    expect(fatesOf(await compare([rewritten], second))).toEqual(['invalid', 'idle', 'other']);
  });

  test('no longer counts as starting from a receipt that was not supplied', async () => {
    const limitsUnder = async (baseline) => summarise(await compare([honest.slice(5)], baseline)).limits.join();
    expect(await limitsUnder()).toContain('not supplied');
    expect(await limitsUnder(pinned(format, '0.1'))).not.toContain('not supplied');
  });
});

test('ACTA keys are followed one by one, and two that continue their heads leave no hole', async () => {
  const [one, two] = [history(new ActaLog(gateway)), history(new ActaLog(other))];
  const baseline = await reportOn([one.slice(0, 5), two.slice(0, 6)]);
  const sorted = (inspection) => fatesOf(inspection).sort();
  expect((await compare([one.slice(5), two.slice(6)])).verdict).toBe('incomplete');
  expect(sorted(await compare([one.slice(5), two.slice(6)], baseline))).toEqual(['continued', 'continued', 'verified']);
  expect(sorted(await compare([one.slice(5), two.slice(7)], baseline))).toEqual(['continued', 'hole', 'incomplete']);
  expect(sorted(await compare([one.slice(5), history(new ActaLog(other), 0)], baseline))).toEqual([
    'continued',
    'invalid',
    'other',
  ]);
  expect((await compare([[...one.slice(0, 2), ...one.slice(5)]], baseline)).verdict).toBe('invalid');
});

test('a key that starts a chain with every run may start another, but not rewrite or cut the known one', async () => {
  const runOf = (changedFrom) =>
    history(new PipelockLog(gateway), changedFrom, { verdict: 'block' }).map(({ detail }) => detail);
  const [honest, rewritten, another] = [runOf(), runOf(3), runOf(0)];
  const baseline = await reportOn([honest.slice(0, 5)]);
  const fates = [honest.slice(5), honest.slice(7), honest.slice(0, 3), rewritten, another].map(async (receipts) =>
    fatesOf(await compare([receipts], baseline)).join(),
  );
  expect(await Promise.all(fates)).toEqual([
    'verified,continued',
    'incomplete,hole',
    'incomplete,short',
    'invalid,other',
    'verified,idle',
  ]);
});

test('a key that links no receipts, or that had several logs, is not called invalid for starting afresh', async () => {
  const unlinked = history(new ActaLog(gateway), 0, { previousReceiptHash: undefined });
  const later = await compare([unlinked.slice(2)], await reportOn([unlinked.slice(0, 2)]));
  expect(fatesOf(later)).toEqual(['verified', 'idle', 'idle']);
  const [one, two, three] = ['one', 'two', 'three'].map((tool_name) => history(new ActaLog(gateway), 0, { tool_name }));
  const baseline = await reportOn([one, two]);
  expect(fatesOf(await compare([three], baseline))).toEqual(['incomplete', 'short', 'short']);
  expect(fatesOf(await compare([one, three], baseline)).sort()).toEqual(['continued', 'idle', 'verified']);
});

test('a forged link continues nothing', async () => {
  const honest = history(new Chain(alice));
  const forged = { ...honest[5], signature: honest[6].signature };
  expect(fatesOf(await compare([[forged]], await reportOn([honest.slice(0, 5)])))).toEqual(['invalid', 'unproved']);
});

test('the agents, keys and policies that came or went are listed', async () => {
  const [before, after] = [digestOf({ name: 'default', version: 1 }), digestOf('new')];
  const baseline = await reportOn([history(new Chain(alice))]);
  const { continuity, checks } = await compare([history(new Chain(bob), 0, { policy_digest: after })], baseline);
  expect(continuity.came).toEqual({ agents: ['bob'], keys: [expect.stringMatching(/^sha256:/)], policies: [after] });
  expect(continuity.went).toEqual({
    agents: ['alice'],
    keys: [expect.not.stringMatching(continuity.came.keys[0])],
    policies: [before],
  });
  expect(checks.filter(({ code }) => code === 'baseline_change')).toHaveLength(2);
  const { continuity: old } = await compare([history(new Chain(bob))], pinned('Asqav', '0.1'));
  expect([old.came, old.went]).toEqual([
    { ...continuity.came, policies: undefined },
    { ...continuity.went, policies: undefined },
  ]);
});

test('a report is read however it was saved, and anything else leaves the evidence unverifiable', async () => {
  const text = readFileSync(pinned('Asqav', 'with-chain-ids'), 'utf8');
  const reordered = JSON.stringify(Object.fromEntries(Object.entries(JSON.parse(text)).reverse()), null, 2);
  const verdictUnder = async (content) =>
    (await compare([history(new Chain(alice), 3)], scratch().save('r', content))).verdict;
  for (const saved of [`\ufeff${reordered.replaceAll('\n', '\r\n')}`, Buffer.from(`\ufeff${text}`, 'utf16le')])
    expect(await verdictUnder(saved)).toBe('invalid');
  for (const wrong of ['', '<html>', '{"receipts":[]}', text.slice(0, -9), text.replace(/"head": ?"\w/, '"head":"z')])
    expect(await verdictUnder(wrong)).toBe('unverifiable');
});

test('another installation’s chain of the same name is not taken for another history', async () => {
  const [ours, theirs] = [gateway, other].map((signer) => {
    const chain = new CredentialChain(signer, 'did:agent-receipts-daemon:local');
    return Array.from({ length: 6 }, () => chain.next({ action: { id: signer.kid } }));
  });
  const baseline = await reportOn([ours.slice(0, 3)]);
  expect(fatesOf(await compare([ours, theirs], baseline))).toEqual(['verified', 'continued']);
  expect(fatesOf(await compare([ours.slice(0, 2), theirs], baseline))).toEqual(['incomplete', 'short']);
  expect(fatesOf(await compare([theirs], baseline))).toEqual(['invalid', 'other']);
});
