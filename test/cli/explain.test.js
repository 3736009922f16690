import { spawnSync } from 'node:child_process';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { built } from '../support/inspect';
import { hasSamples, sample, sampleText } from '../support/samples';
import { scratch } from '../support/scratch';

function explain(args, input = '') {
  const { status, stdout, stderr } = spawnSync(process.execPath, [built('cli.js'), 'explain', ...args], {
    encoding: 'utf8',
    input,
  });
  return { status, stdout, stderr, json: args.includes('--json') && stdout ? JSON.parse(stdout) : undefined };
}

const LOG =
  'starting\n12:00 ERROR shield: tool call blocked: reflex \x1b]0;x\x07fired\u202e\n[PROTECT_MCP] Denied "Bash" (forbid).\n';

test('reads standard input, or a file as people save it', () => {
  const { save } = scratch();
  const files = [
    save('a.log.gz', gzipSync(LOG)),
    save('b.txt', Buffer.from(`\ufeff${LOG.replaceAll('\n', '\r\n')}`, 'utf16le')),
  ];
  const piped = explain([], LOG);
  expect(piped).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/Shield blocked[^]*protect-mcp refused Bash/),
  });
  expect(piped.stdout).not.toContain('\u202e');
  for (const path of ['-', ...files]) expect(explain([path], LOG)).toEqual(piped);
});

test('does not say that no call was denied of a text that it does not know', () => {
  const text = 'git push: rejected by remote: non-fast-forward';
  expect(explain(['--json'], text).json).toMatchObject({ calls: [], events: [{ event: 'Unrecognised text' }] });
  expect(explain([], text).stdout).not.toContain('No call was denied');
});

test('refuses an empty text, a folder, a missing file and two files', () => {
  const { folder } = scratch();
  for (const args of [[], [folder], [`${folder}/gone`], ['a', 'b']])
    expect(explain(args)).toMatchObject({ status: 3, stdout: '' });
});

describe.skipIf(!hasSamples)('the captures of protect-mcp', () => {
  test('lead from the hook server’s standard error to the rules', () => {
    const { json } = explain([
      sample('policies', 'hook-cedar', 'stderr.txt'),
      '--policy',
      sample('policies', 'hook-cedar', 'cedar'),
      '--json',
    ]);
    expect(json.calls.map(({ rules }) => rules.map(({ line }) => line))).toEqual([[3], [2], [], [7], [3, 5], []]);
  });

  test('have the proxy’s receipts verified, and exit 1 once one is changed', () => {
    const [text, keys] = [
      sampleText('policies', 'proxy-json', 'stderr.txt'),
      sample('policies', 'proxy-json', 'gateway-key.public.json'),
    ];
    const { status, json } = explain(['--keys', keys, '--json'], text);
    expect([status, ...json.calls.map(({ tool, verdict }) => `${tool} ${verdict}`)]).toEqual([
      0,
      'search verified',
      'delete_file verified',
      'send_email verified',
    ]);
    expect(explain(['--keys', keys], text.replace('"reason":"policy_block"', '"reason":"other"')).status).toBe(1);
  });
});
