import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { mintQuarter } from '../../scripts/mint/quarter';
import { parseCsv } from '../core/audit/support';
import { built } from '../support/inspect';
import { scratch } from '../support/scratch';
import { altered, keys as aliceKeys, receiptsOf } from '../support/story';

const SAMPLE = fileURLToPath(new URL('../../media/sample', import.meta.url));
const { packs, keys } = mintQuarter();

function workspace() {
  const { folder, save } = scratch();
  for (const [name, pack] of Object.entries(packs)) save(`quarter/${name}.json`, pack);
  save('keys.json', keys);
  const run = (...args) => {
    const options = { cwd: folder, encoding: 'utf8', env: { ...process.env, TZ: 'Asia/Tokyo' } };
    return spawnSync(process.execPath, [built('cli.js'), ...args, '--keys', 'keys.json'], options);
  };
  return { folder, save, run, json: (...args) => JSON.parse(run(...args, '--json').stdout) };
}

test('one id joins verify, timeline and the CSV', () => {
  const { run, json } = workspace();
  const { receipts } = json('verify', SAMPLE);
  const { calls } = json('timeline', SAMPLE);
  const rows = parseCsv(run('timeline', SAMPLE, '--csv').stdout);
  expect(rows.map(({ id, outcome }) => [id, outcome])).toEqual(calls.map(({ id, outcome }) => [id, outcome]));
  expect(new Set(calls.map(({ id }) => id)).size).toBe(calls.length);
  const told = receipts.filter(({ tool }) => tool !== null);
  expect(told.length).toBeGreaterThan(20);
  for (const { id, agent, outcome } of told)
    expect(calls.find((call) => call.id === id)).toMatchObject({ agent, outcome });
});

test('the filters, a sample and an excerpt work together', () => {
  const { run, json } = workspace();
  const filters = [
    '--agent',
    'agt_support',
    '--tool',
    'delete_ticket',
    '--since',
    '2026-08-04',
    '--until',
    '2026-08-25',
  ];
  const expected = packs.august.receipts
    .map(({ payload }) => payload)
    .filter(
      ({ tool_name, issued_at }) =>
        tool_name === 'delete_ticket' && issued_at > '2026-08-04' && issued_at < '2026-08-26',
    );
  const timesOf = (...more) =>
    json('timeline', 'quarter', ...filters, ...more).calls.map(({ time }) => Date.parse(time));
  expect(timesOf()).toEqual(expected.map(({ issued_at }) => Date.parse(issued_at)));
  expect(timesOf('--where', 'reason=reply_quota')).toEqual([]);
  const drawn = timesOf('--sample', '3', '--seed', '1', '--excerpt', 'excerpt.jsonl');
  const elsewhere = json('verify', 'excerpt.jsonl', '--allow-gaps');
  expect([elsewhere.verdict, elsewhere.receipts.map(({ claimedTime }) => Date.parse(claimedTime))]).toEqual([
    'verified',
    drawn,
  ]);
  expect(drawn).toHaveLength(3);
  const local = run(
    'timeline',
    'quarter',
    '--time-zone',
    'local',
    '--since',
    '2026-07-01 10:30',
    '--until',
    '2026-07-01',
    '--csv',
  );
  expect(parseCsv(local.stdout).map(({ time }) => time)).toEqual(['2026-07-01T10:30:00+09:00']);
});

test.each([
  [['verify', '--report', 'out.pdf'], 'print the HTML'],
  [['verify', '--baseline', 'keys.json'], 'not a JSON report'],
  [['verify', '--baseline', 'absent.json'], 'does not exist'],
  [['timeline', '--since', 'July'], '--since takes'],
  [['timeline', '--outcome', 'refused'], 'one of allowed'],
  [['timeline', '--sample', '5'], '--seed'],
  [['timeline', '--csv', '--json'], 'not both'],
  [['timeline', '--time-zone', 'Mars'], '--time-zone takes'],
])('%j is wrong usage, and writes nothing', (args, message) => {
  const { folder, run } = workspace();
  expect(run(...args, 'quarter')).toMatchObject({ status: 3, stdout: '', stderr: expect.stringContaining(message) });
  expect(readdirSync(folder)).toEqual(['keys.json', 'quarter']);
});

test('each month’s report is the next one’s baseline, and a report may be CSV', () => {
  const { folder, run } = workspace();
  const month = (name, ...more) => run('verify', `quarter/${name}.json`, '--report', 'report.json', ...more);
  expect(month('july').status).toBe(0);
  expect(month('august', '--baseline', 'report.json')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/Continues +2 of 2 chains in report.json[^]*New since.*1 policy/),
  });
  const september = run('verify', 'quarter/september.json', '--baseline', 'report.json', '--report', 'next.json');
  expect(september).toMatchObject({
    status: 2,
    stdout: expect.stringMatching(/^. INCOMPLETE.*agt_billing.*6 receipts.*agt_support/),
  });
  for (let times = 0; times < 2; times++)
    expect(run('verify', 'quarter/july.json', '--report', 'out.CSV').status).toBe(0);
  expect(parseCsv(readFileSync(join(folder, 'out.CSV'), 'utf8'))).toHaveLength(packs.july.receipt_count);
});

test('evidence that does not continue the earlier report cannot take its place, or hide behind its own', () => {
  const { folder, run } = workspace();
  const earlier = () => readFileSync(join(folder, 'report.json'), 'utf8');
  run('verify', 'quarter/august.json', '--report', 'report.json');
  const before = earlier();
  const september = (...more) => run('verify', 'quarter/september.json', '--baseline', ...more);
  expect(september('report.json', '--report', './quarter/../report.json')).toMatchObject({
    status: 3,
    stdout: expect.stringContaining('INCOMPLETE'),
    stderr: expect.stringContaining('does not continue'),
  });
  expect(earlier()).toBe(before);
  september('report.json', '--report', 'next.json');
  expect(september('next.json').stdout).toMatch(/Continues .* in next.json, whose own verdict was “incomplete”/);
});

test('a report that cannot be written does not hide the verdict', () => {
  const { run, json } = workspace();
  const args = ['verify', 'quarter/july.json', '--report', 'absent/report.html'];
  expect(run(...args)).toMatchObject({
    status: 3,
    stdout: expect.stringContaining('VERIFIED'),
    stderr: expect.stringContaining('its folder'),
  });
  expect(run(...args).stdout).not.toContain('The report is in');
  expect(json(...args).verdict).toBe('verified');
});

test('receipts with the same problem share one block', () => {
  const { run, save } = workspace();
  const { stdout } = run(
    'verify',
    save(
      'log.json',
      receiptsOf(30).map((receipt) => altered(receipt)),
    ),
    '--keys',
    save('alice.json', aliceKeys[0]),
  );
  expect(stdout).toContain('Receipts 1–30 of log.json');
  expect(stdout.match(/Signature:/g)).toHaveLength(1);
});

test.skipIf(process.platform === 'win32')('an interrupt while a report is written leaves no file', async () => {
  const { folder, save } = workspace();
  // Interrupts the process as soon as its temporary file is open.
  const preload = save(
    'hooks/interrupt.mjs',
    `import files from 'node:fs/promises';
     import { once } from 'node:events';
     const { open } = files;
     files.open = async (...args) => {
       const [file, alive] = [await open(...args), setInterval(() => {}, 1000)];
       const isHandled = process.listenerCount('SIGINT') > 0;
       process.kill(process.pid, 'SIGINT');
       if (isHandled) await once(process, 'SIGINT');
       clearInterval(alive);
       return file;
     };`,
  );
  const args = ['--import', pathToFileURL(preload).href, built('cli.js'), 'verify', 'quarter', '--report', 'out.html'];
  expect(await once(spawn(process.execPath, args, { cwd: folder, stdio: 'ignore' }), 'exit')).toEqual([null, 'SIGINT']);
  expect(readdirSync(folder)).toEqual(['hooks', 'keys.json', 'quarter']);
});
