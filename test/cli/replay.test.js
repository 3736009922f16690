import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { ActaLog, actaKeySet, hookCall, policyDigestOf } from '../../scripts/mint/acta';
import { built } from '../support/inspect';
import { deniedBy, forbid, PERMIT_ALL } from '../support/policies';
import { hasSamples, sample } from '../support/samples';
import { jsonLines, scratch } from '../support/scratch';
import { signer } from '../support/story';

const run = (cwd, args, input) =>
  spawnSync(process.execPath, [built('cli.js'), ...args], { cwd, input, encoding: 'utf8' });
const callsOf = (cwd, args, input) => JSON.parse(run(cwd, [...args, '--json'], input).stdout).calls;
const placesOf = ({ rules }) => rules.map(({ file, line }) => `${file}:${line}`).join();

describe.skipIf(!hasSamples)('on the captures of protect-mcp', () => {
  const [cwd, log] = [sample('policies', 'hook-cedar'), '.protect-mcp-receipts.jsonl'];

  test('the recorded policy reproduces every decision, and the rules that timeline gives', () => {
    const listed = callsOf(cwd, ['timeline', log, '--policy', 'cedar']);
    const replayed = callsOf(cwd, ['replay', log, 'hook-events.jsonl', '--policy', 'cedar']);
    expect(replayed.map((call) => [call.id, call.replayed, placesOf(call)])).toEqual(
      listed.map((call) => [
        call.id,
        call.outcome === 'allowed' ? 'allow' : 'deny',
        call.tool === 'WebFetch' ? '30-secrets.cedar:9' : placesOf(call),
      ]),
    );
    expect(listed[6].rules).toEqual([
      { file: '20-shell.cedar', line: 3 },
      { file: '30-secrets.cedar', line: 5 },
    ]);
    expect(run(cwd, ['timeline', log, '--denied']).stdout).toContain(
      '│ when { context.input.command like "*sudo *" };',
    );
  });

  test('explain finds the policy beside the text', () => {
    expect(placesOf(callsOf(cwd, ['explain', 'stderr.txt'])[0])).toBe('20-shell.cedar:3');
  });

  test('without the arguments, only a call that nothing permits is known', () => {
    const calls = callsOf(cwd, ['replay', log, '--policy', 'cedar']);
    expect(calls.filter(({ replayed }) => replayed !== 'unknown')).toMatchObject([
      { tool: 'NotebookEdit', replayed: 'deny' },
    ]);
  });
});

/** Each call is its tool, its arguments, and what its receipt says. */
function gateway(recordedPolicy, calls) {
  const { folder, save } = scratch();
  const log = new ActaLog(signer);
  const policy_digest = policyDigestOf({ 'a.cedar': recordedPolicy });
  const made = calls.map(([tool, input, more], at) => ({ ...hookCall(`call-${at}`, tool, input), more }));
  save('receipts.jsonl', jsonLines(made.map(({ members, more }) => log.next({ ...members, policy_digest, ...more }))));
  save('events.jsonl', jsonLines([{ hook_event_name: 'SessionStart' }, ...made.map(({ event }) => event)]));
  save('cedar/a.cedar', recordedPolicy);
  save('keys.json', actaKeySet(signer));
  const replay = (policy, files = ['events.jsonl']) =>
    callsOf(folder, ['replay', 'receipts.jsonl', ...files, '--policy', '-'], policy).map(({ replayed }) => replayed);
  return { folder, save, replay };
}

test('an edit shows as the calls that it changes, and never as signed', () => {
  const { folder, save } = gateway(`${PERMIT_ALL}\n${forbid('Bash', 'context.command like "rm*"')}`, [
    ['Bash', { command: 'rm a' }, deniedBy(1)],
    ['Bash', { command: 'ls' }],
    ['Read', { path: 'a' }],
  ]);
  save('edited/a.cedar', `${PERMIT_ALL}\n${forbid('Bash', 'context.input.command == "ls"')}`);
  const { stdout, status } = run(folder, [
    'replay',
    'receipts.jsonl',
    'events.jsonl',
    '--policy',
    'edited',
    '--keys',
    'keys.json',
  ]);
  expect(status).toBe(0);
  expect(stdout).toContain('not signed: 2 of 3 recorded calls would be decided differently.');
  expect(stdout).toMatch(/now be allowed \(1\)\n.*rm a[^]*now be denied \(1\)\n.*ls.*\n.*forbidden by a.cedar:2/);
  expect(callsOf(folder, ['timeline', 'receipts.jsonl', '--policy', 'edited']).map(placesOf)).toEqual(['', '', '']);
});

test('a file that is replayed without the others in its folder is said to be', () => {
  const { folder, save } = gateway(PERMIT_ALL, [['Read', {}]]);
  const told = (policy) => run(folder, ['replay', 'receipts.jsonl', '--policy', policy]).stderr;
  expect(told('cedar/a.cedar')).toBe('');
  save('cedar/b.cedar', forbid('Bash'));
  expect(told('cedar/b.cedar')).toContain('b.cedar was replayed alone, without the 1 other policy file');
  expect(told('cedar')).toBe('');
});

test('only what depends on missing arguments is unknown', () => {
  const tools = ['Has', 'Whole', 'Tier', 'Guarded', 'Big', 'Blocked'];
  const { replay } = gateway(PERMIT_ALL, [...tools.map((tool) => [tool, { n: 1 }]), ['Has', {}]]);
  const policy = [
    PERMIT_ALL,
    forbid('Has', 'context has n'),
    forbid('Whole', 'context == {}'),
    forbid('Tier', 'context.tier == principal.tier && context.hook_event == "PreToolUse"'),
    forbid('Guarded', 'context.tier == "trusted" && context.n == 1'),
    forbid('Big', 'context.n + 9007199254740992 == 9007199254740993'),
    forbid('Blocked', 'context.n == 2'),
    forbid('Blocked'),
  ].join('\n');
  expect(replay(policy, [])).toEqual(['unknown', 'unknown', 'deny', 'allow', 'unknown', 'deny', 'allow']);
  expect(replay(policy)).toEqual(['deny', 'allow', 'deny', 'allow', 'deny', 'deny', 'allow']);
});

test('an event with other arguments is not believed, whatever its id', () => {
  const { replay, save } = gateway(PERMIT_ALL, [['Bash', { command: 'rm' }]]);
  save('events.jsonl', hookCall('call-0', 'Bash', { command: 'ls' }).event);
  expect(replay(`${PERMIT_ALL}${forbid('Bash', 'context.command == "rm"')}`)).toEqual(['unknown']);
});

test('is unknown where the gateway cannot have asked what a replay asks', () => {
  const { replay } = gateway(`${PERMIT_ALL}${forbid('Pay')}${forbid('Pay', 'false')}`, [
    ['Bash', { a: 1 }, deniedBy(1)],
    ['Pay', { a: 1 }, deniedBy(2)],
    ['Read', { a: 1 }, { decision: 'deny', reason: 'person_denied' }],
    ['Read', { a: null }, { decision: 'deny', reason: 'cedar_eval_error' }],
    ['Edit', { a: 1 }],
    ['Read', { a: 1 }, { decision: 'deny', reason: 'cedar_wasm_not_available' }],
    ['Read', { a: 1.5, b: [null], __entity: 1 }],
  ]);
  const policy = `${PERMIT_ALL}${forbid('Read', 'context has __entity')}permit (principal, action == Action::"Edit", resource);`;
  expect(replay(policy)).toEqual([...Array(5).fill('unknown'), 'allow', 'allow']);
});

test.each([
  [[], 'takes one --policy'],
  [['--policy', 'absent'], 'absent cannot be read: it does not exist'],
  [['--policy', 'keys.json'], 'holds no policy'],
  [['--policy', 'broken.cedar'], 'at broken.cedar:2'],
  [['--policy', 'protect-mcp.json'], 'only a Cedar policy can'],
])('replay %j is refused', (args, words) => {
  const { folder, save } = gateway(PERMIT_ALL, [['Read', {}]]);
  save('broken.cedar', '\nforbid (oops');
  save('protect-mcp.json', { tools: { Read: { block: true } } });
  expect(run(folder, ['replay', 'receipts.jsonl', ...args])).toMatchObject({
    status: 3,
    stdout: '',
    stderr: expect.stringContaining(words),
  });
});

test('Cedar is loaded only for the rules of a policy', () => {
  const { folder, save } = gateway(forbid('Bash'), [['Bash', {}, deniedBy(0)]]);
  const probe = save(
    'probe.cjs',
    "process.on('exit', () => console.error(/cedar\\.js/.test(Object.keys(require.cache))));",
  );
  const loads = (...args) =>
    spawnSync(process.execPath, ['-r', probe, built('cli.js'), ...args], {
      cwd: folder,
      encoding: 'utf8',
    }).stderr.trim();
  expect([loads('verify', 'receipts.jsonl', 'cedar'), loads('timeline', 'receipts.jsonl')]).toEqual(['false', 'true']);
});
