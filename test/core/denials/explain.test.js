import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ActaLog, actaKeySet } from '../../../scripts/mint/acta';
import { mentionsIn } from '../../../src/core/denials/mentions';
import { separateRecords } from '../../../src/core/denials/separateRecords';
import { requestFor, siftText } from '../../../src/core/denials/siftText';
import { Inspector } from '../../../src/core/inspection/inspector';
import { detailOf } from '../../../src/core/timeline/detail';
import { buildItems } from '../../../src/core/timeline/items';
import { DENIAL_CUE } from '../../../src/core/traces/denialCue';
import { inspect, trustIn } from '../../support/inspect';
import { hasSamples, sampleText } from '../../support/samples';
import { signer } from '../../support/story';
import { payload, quote, row } from '../traces/cortex/exports';

async function explain(text, keys = []) {
  const request = requestFor(await siftText(text));
  const inspection = await new Inspector().inspect(request, trustIn({ keys }));
  const items = buildItems(inspection);
  return {
    request,
    verdict: inspection.verdict,
    items,
    rows: items.map(({ title, outcome }) => (outcome ? `${title} ${outcome}` : title)),
    details: items.map((item) => detailOf(item, inspection)),
  };
}

const BLOCK = 'shield: tool call blocked: reflex fired';
const decision = (id, tool = 'Bash') =>
  `[PROTECT_MCP] ${JSON.stringify({ v: 2, tool, decision: 'deny', reason_code: 'policy_block', request_id: id })}`;
const notice = (tool = 'Bash') => `[PROTECT_MCP] Denied "${tool}" (forbid).`;
const reply = (tool = 'Bash') =>
  JSON.stringify({ error: { code: -32600, message: `Tool "${tool}" is blocked by policy` } });

/** The ways in which a line reaches a log. */
const WRAPPINGS = {
  'as it is': (line) => line,
  'behind a prefix': (line) => `api-1  | 09:30:00 "GET /run ${line}`,
  'in colour, with CRLF': (line) => `\x1b[31m${line}\x1b[0m\r`,
  'in logfmt': (line) => `level=warn msg=${JSON.stringify(line)} pid=7`,
  'in a JSON log line, inside Docker’s': (line) =>
    JSON.stringify({ log: `${JSON.stringify({ level: 'warn', msg: line })}\n`, stream: 'stderr' }),
};
const wrapped = (text, wrap) => text.trimEnd().split('\n').map(wrap).join('\n');

describe.each(Object.entries(WRAPPINGS))('%s', (_, wrap) => {
  test.each([
    [notice(), 'Bash denied', 'either a forbid rule matched or the policy could not be evaluated'],
    ['[PROTECT_MCP] Denied "Edit" (default-deny).', 'Edit denied', 'no Cedar policy permits it'],
    ['[ScopeBlind] Denied "Edit". Not today.', 'Edit denied', 'no reason'],
    ['[ScopeBlind] "Edit" is blocked by policy.', 'Edit denied', 'blocks this tool'],
    ['[ScopeBlind] Denied by Cedar policy. More.', 'Unnamed tool denied', 'Cedar did not allow it'],
    ['[ScopeBlind] Approval required for this.', 'Unnamed tool awaiting-approval', 'a person has to approve it'],
    ['protect-mcp denied: cedar_eval_error', 'Unnamed tool denied', '“cedar_eval_error”.'],
    ['Tool "a b" rate limit exceeded (1/minute)', 'a b rate-limited', '“1/minute”'],
    ['MCP error -32600: Tool "x" denied by Cedar policy', 'x denied', 'Cedar did not allow it'],
    ['Tool "x" denied by external policy engine', 'x denied', 'external'],
    ['Tool "x" requires tier "privileged"', 'x denied', '“privileged”'],
    ['Tool "x" denied: unidentified agent', 'x denied', 'identify'],
    [decision('1').slice(0, -25), 'Bash denied', 'cut short'],
    [decision('1'), 'Bash denied', 'No signature'],
    [`run failed: ${BLOCK}`, 'Unnamed tool blocked', '“reflex fired”.'],
    [JSON.stringify({ error: `step 2: ${BLOCK}` }), 'Unnamed tool blocked', '“reflex fired”.'],
    [JSON.stringify({ error: 'rejected by dana: freeze' }), 'Unnamed tool rejected', '“dana”'],
  ])('%s is explained, and passes the editor’s quick test', async (line, expected, words) => {
    const { rows, details } = await explain(`starting\n${wrap(line)}\n{"error":"not found"}\ndone`);
    expect(rows).toEqual([expected]);
    expect(details[0].answer).toContain(words);
    expect(wrap(line)).toMatch(DENIAL_CUE);
  });

  describe.skipIf(!hasSamples)('the captures of protect-mcp', () => {
    const capture = (folder, ...names) =>
      wrapped(names.map((name) => sampleText('policies', folder, name)).join(''), wrap);
    const HOOK = ['Bash', 'Read', 'NotebookEdit', 'Bash', 'Bash', 'WebFetch'].map((tool) => `${tool} denied`);
    const PROXY = ['search rate-limited', 'delete_file denied', 'send_email awaiting-approval'];

    test.each([
      [['stderr.txt']],
      [['hook-replies.jsonl']],
      [['stderr.txt', 'hook-replies.jsonl']],
      [['hook-replies.jsonl', 'stderr.txt']],
    ])('list each of the hook server’s denials once, from %j', async (names) => {
      expect((await explain(capture('hook-cedar', ...names))).rows).toEqual(HOOK);
    });

    test('have the proxy’s receipts verified, and never its nonce', async () => {
      const keys = [JSON.parse(sampleText('policies', 'proxy-json', 'gateway-key.public.json'))];
      const nonce = /nonce: (\w+)/.exec(sampleText('policies', 'proxy-json', 'stderr.txt'))[1];
      const both = await explain(capture('proxy-json', 'stdout.jsonl', 'stderr.txt'), keys);
      expect(both).toMatchObject({ verdict: 'verified', rows: ['search allowed', ...PROXY, 'read_file allowed'] });
      const replies = await explain(capture('proxy-json', 'stdout.jsonl'));
      expect(replies).toMatchObject({ verdict: 'unsigned', rows: PROXY });
      const alone = await explain(wrap(`[PROTECT_MCP] Approval nonce: ${nonce}`));
      for (const { request, details } of [both, replies, alone])
        expect(JSON.stringify([request, details])).not.toContain(nonce);
    });
  });
});

test.each([
  ['a decision with its notice and reply', [decision('1'), notice(), reply()], 1],
  ['a line that two loggers printed', [decision('1'), `app | ${decision('1')}`], 1],
  ['a retry, for which no notice is printed', [decision('1'), notice(), decision('2'), reply(), reply()], 2],
  ['a notice whose decision was not selected', [notice(), decision('2')], 2],
  ['two tools', [decision('1'), notice('Read')], 2],
  ['one error on two lines', [BLOCK, BLOCK], 2],
  ['one error twice on a line', [JSON.stringify({ msg: BLOCK, stack: `${BLOCK}\n at run` })], 1],
  ['a gateway’s error inside Cortex’s', [payload('Tool "x" is blocked by policy')], 1],
  ['each source', [payload(BLOCK), quote('fine'), notice(), 'cortex: content blocked by publication policy'], 3],
  ['a whole row of an export', [JSON.stringify(row(0, payload(BLOCK)), null, 2)], 1],
  ['a decision after a line that breaks off', ['{"level":"info","msg":{"a":1', decision('1'), '}'], 1],
])('%s', async (_, lines, count) => {
  const { items } = await explain(lines.join('\n'));
  expect(items.map(({ outcome, activity }) => Boolean(outcome ?? activity.isStop))).toEqual(Array(count).fill(true));
});

test.each([
  'git push: rejected by remote',
  'git push: rejected by remote: non-fast-forward',
  '! [remote rejected] main -> main (rejected by remote: hook declined)',
  'the server said unknown tool "grep"',
  'popup is blocked by policy',
])('%j is no denial', async (text) => {
  expect((await explain(text)).rows).toEqual(['Unrecognised text']);
});

test('words that any program may print are explained by themselves, but never picked out of a log', async () => {
  for (const line of ['rejected by dana: freeze', '{"error":"not found"}']) {
    expect((await explain(line)).items[0].outcome).toMatch(/rejected|denied-or-failed/);
    expect(separateRecords(line).flatMap(mentionsIn)).toEqual([]);
  }
});

test('an approval’s nonce is withheld from any export that holds it', async () => {
  const text = 'Request ID: 7. Approval nonce: 3db0dca68d90. Tell the user.';
  const inspection = await inspect([row(0, payload(text), { arguments: JSON.stringify({ text }) })]);
  const shown = JSON.stringify(buildItems(inspection).map((item) => detailOf(item, inspection)));
  expect(shown).toContain('Approval nonce: (withheld). Tell');
  expect(shown).not.toContain('3db0');
});

describe('a receipt in a text', () => {
  const log = new ActaLog(signer);
  const [first, , denial] = [log.next(), log.next(), log.next({ decision: 'deny', tool_name: 'rm', note: BLOCK })];
  const verdictOf = async (...texts) =>
    (await explain(texts.map((text) => `[PROTECT_MCP_RECEIPT] ${text}`).join('\n'), [actaKeySet(signer)])).verdict;

  test('is verified across a gap and however it is indented, and its values are not taken for messages', async () => {
    expect(await verdictOf(JSON.stringify(first), JSON.stringify(denial, null, 2))).toBe('verified');
    expect((await explain(JSON.stringify(denial))).rows).toEqual(['rm denied']);
  });

  test('that was changed to hide its denial is invalid', async () => {
    expect(await verdictOf(JSON.stringify(denial).replace('"deny"', '"allow"'))).toBe('invalid');
  });

  test('that is cut short leaves the text unverifiable', async () => {
    for (const whole of [JSON.stringify(denial), JSON.stringify(denial, null, 1)])
      for (let length = whole.indexOf(':') + 1; length < whole.length; length += 13)
        expect(await verdictOf(whole.slice(0, length), JSON.stringify(first)), whole.slice(0, length)).toBe(
          'unverifiable',
        );
  });
});

test('no line of other output hides a denial', async () => {
  const noise = fc.string({ unit: fc.constantFrom(...'{}[]":,\\ a', '{"a":', '\\"'), maxLength: 30 });
  await fc.assert(
    fc.asyncProperty(noise, noise, noise, async (before, between, after) => {
      const { denials } = await siftText([before, decision('1'), between, BLOCK, after].join('\n'));
      expect(denials.map(({ best }) => best.form)).toEqual(['record', 'message']);
    }),
  );
});
