import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ActaLog, actaKeySet } from '../../../scripts/mint/acta';
import { createSigner, digestOf } from '../../../scripts/mint/keys';
import { mintQuarter } from '../../../scripts/mint/quarter';
import { verifyJson } from '../../../src/core/report/json';
import { overviewOf } from '../../../src/core/report/overview';
import { summarise } from '../../../src/core/report/summary';
import { Timeline } from '../../../src/core/timeline/timeline';
import { inspect } from '../../support/inspect';
import { hasSamples, sample as sharedSample } from '../../support/samples';
import { jsonLines } from '../../support/scratch';
import { altered, keys, packOf, receiptsWith } from '../../support/story';
import { audit, linksIn } from './support';

const bundled = (name = '') => fileURLToPath(new URL(`../../../media/sample/${name}`, import.meta.url));
const { packs, withheld, keys: directory } = mintQuarter();
const quarter = await audit(Object.values(packs), { keys: [directory] });
const sample = await audit([bundled()], { keys: [bundled('keys.jwks.json')] });

// The expected figures come from the packs' JSON alone.
const entries = [
  ...new Map(
    Object.values(packs).flatMap(({ receipts }) => receipts.map((entry) => [entry.signature_id, entry])),
  ).values(),
];
const payloads = entries.map(({ payload }) => payload);
const having = (members) =>
  payloads.filter((payload) => Object.entries(members).every(([name, value]) => payload[name] === value));
const count = (members) => String(having(members).length || '');
const distinct = (name) => [...new Set(payloads.map((payload) => payload[name]).filter(Boolean))];
const minute = ({ issued_at }) => issued_at.slice(0, 16).replace('T', ' ');
const [strict, relaxed] = distinct('policy_digest');
const short = (digest) => digest.slice(7, 19);

describe('a quarter', () => {
  test.each([
    ['agents', 'agent_id'],
    ['tools', 'tool_name'],
  ])('has its calls counted once each by %s and outcome', (id, member) => {
    expect(entries.length).toBeLessThan(Object.values(packs).flatMap(({ receipts }) => receipts).length);
    const decisions = [{}, { decision: 'allow' }, { decision: 'deny' }, { decision: 'rate_limit' }];
    const expected = distinct(member).map((name) => [
      name,
      ...decisions.map((more) => count({ [member]: name, ...more })),
    ]);
    expect(quarter.columns('signed', id).slice(1)).toEqual(['Calls', 'Allowed', 'Denied', 'Rate-limited']);
    expect(quarter.table('signed', id).sort()).toEqual(expected.sort());
  });

  test('has its denials by reason, its approvals by person, and its regimes', () => {
    const denials = distinct('reason').map((reason) => [reason, having({ reason })[0].tool_name, count({ reason })]);
    expect(quarter.table('signed', 'denials').sort()).toEqual(denials.sort());
    const approvals = distinct('approver_id').map((approver_id) => [
      'Approved',
      approver_id,
      'issue_refund',
      count({ approver_id }),
    ]);
    expect(quarter.table('signed', 'approvals').sort()).toEqual(approvals.sort());
    const denied = count({ decision: 'deny' });
    expect(quarter.table('regimes', 'regimes')).toEqual([
      ['dora_article_17', denied, denied],
      ['eu_ai_act_article_12', count({}), String(payloads.length - having({ decision: 'allow' }).length)],
    ]);
  });

  test('has the period of each policy and key, and the one tool whose outcome changed', () => {
    const span = (list) => [minute(list[0]), minute(list.at(-1)), String(list.length)];
    const spansIn = (id) => quarter.table('periods', id).map(([, from, to, , calls]) => [from, to, calls]);
    expect(spansIn('policy')).toEqual([strict, relaxed].map((policy_digest) => span(having({ policy_digest }))));
    const signedBy = (key) => entries.filter((entry) => entry.public_key_b64 === key).map(({ payload }) => payload);
    expect(spansIn('key')).toEqual([...new Set(entries.map((entry) => entry.public_key_b64))].map(signedBy).map(span));
    const [first] = having({ tool_name: 'export_customers', decision: 'allow' });
    expect(quarter.table('periods', 'outcomes')).toEqual([
      [
        'export_customers',
        'agt_billing',
        `${count({ reason: 'bulk_personal_data' })} denied`,
        `${count({ tool_name: 'export_customers', decision: 'allow' })} allowed`,
        `policy ${short(strict)} and ${short(relaxed)}`,
        minute(first),
      ],
    ]);
  });

  test('answers the four questions', () => {
    const denials = payloads.length - having({ decision: 'allow' }).length;
    const [before, after] = [withheld[0].payload.seq - 1, withheld.at(-1).payload.seq + 1].map((seq) =>
      minute(having({ agent_id: 'agt_billing', seq })[0]),
    );
    expect(quarter.answer('signers')).toEqual([
      `${payloads[0].org_id} signed ${payloads.length} calls and sealed 3 packs, under 4 keys that you trust.`,
    ]);
    expect(quarter.answer('completeness')).toEqual([
      `${withheld.length} receipts of agt_billing are missing between ${before} and ${after}.`,
      'No sealed pack covers 2026-08-28 00:00 to 2026-09-01 00:00.',
      expect.stringContaining('Nothing pins the end of any of the 3 chains'),
    ]);
    expect(quarter.answer('denials')[0]).toBe(`${denials} denials among ${payloads.length} calls, all signed.`);
    expect(quarter.answer('changes')).toEqual([
      expect.stringMatching(/^export_customers by agt_billing: \d+ denied under one policy, then \d+ allowed/),
      expect.stringContaining(`went from ${short(strict)} to ${short(relaxed)} by 2026-08-17`),
      expect.stringMatching(/^The key of agt_billing went from \w+ to \w+ by 2026-09-10/),
    ]);
  });

  test('is drawn with its windows, overlap, hole and open ends, until a head pins one', async () => {
    const marksOn = ({ sheet }, name) => sheet.picture.lanes.find((lane) => lane.name === name).marks;
    const day = (time) => new Date(time).toISOString().slice(5, 10);
    expect(marksOn(quarter, 'Packs').map(({ kind, from, to }) => `${kind} ${day(from)} ${day(to)}`)).toEqual([
      'window 07-01 08-04',
      'window 09-01 10-01',
      'overlap 08-01 08-04',
      'uncovered 08-28 09-01',
    ]);
    const kindsOn = (...lane) => marksOn(...lane).map(({ kind }) => kind);
    expect(kindsOn(quarter, 'agt_billing')).toEqual(['stretch', 'stretch', 'hole', 'pinned', 'open']);
    const heads = [digestOf(having({ agent_id: 'agt_support' }).at(-1)).slice(7)];
    const pinned = await audit([packs.august], { keys: [directory], heads });
    expect(kindsOn(pinned, 'agt_support')).toEqual(['stretch', 'open', 'pinned']);
  });

  test('takes no window or regime from a pack whose seal is broken', async () => {
    const stretched = {
      ...packs.august,
      end: packs.september.start,
      regime_mapping: { sox: [packs.august.receipts[0].signature_id] },
    };
    const { answer, table } = await audit([packs.july, stretched, packs.september], { keys: [directory] });
    expect(answer('completeness')).toContain('No sealed pack covers 2026-08-04 00:00 to 2026-09-01 00:00.');
    expect(table('regimes', 'regimes').flat()).not.toContain('sox');
  });
});

const under = (policy, decision, more) => ({ policy_digest: digestOf(policy), decision, reason: 'why', ...more });
const rollback = await audit([receiptsWith(under('a', 'deny'), under('b', 'allow'), under('a', 'deny'))], { keys });
const mixed = receiptsWith(
  { decision: 'deny', reason: 'why' },
  { agent_id: undefined },
  { decision: 'deny', reason: 'why' },
);
const tampered = await audit([packOf([mixed[0], mixed[1], altered(mixed[2])])], { keys });

test.each(Object.entries({ quarter, sample, rollback, tampered }))(
  'in the %s, every figure counts the rows that it leads to',
  (_, { sheet, rows, items }) => {
    const links = linksIn(sheet);
    expect(links.length).toBeGreaterThan(10);
    for (const link of links) {
      if (link.row)
        expect(items.some(({ id, entries }) => id === link.row || entries.some((entry) => entry.id === link.row))).toBe(
          true,
        );
      else if (link.kind === 'figure') expect(rows(link.rows).length, JSON.stringify(link)).toBe(link.count);
    }
  },
);

test('every figure counts its rows, however policies, agents and times interleave', async () => {
  const gateway = createSigner('gateway', { algorithm: 'Ed25519' });
  const call = fc.record({
    agent_id: fc.constantFrom('one', 'two', undefined),
    tool_name: fc.constantFrom('read', 'write'),
    decision: fc.constantFrom('allow', 'allow', 'deny', 'require_approval'),
    policy_digest: fc.constantFrom('a', 'a', 'b', undefined),
    issued_at: fc.integer({ min: 0, max: 9 }).map((second) => `2026-11-03T09:00:0${second}Z`),
  });
  const agrees = fc.asyncProperty(fc.array(call, { minLength: 4, maxLength: 16 }), async (calls) => {
    const log = new ActaLog(gateway);
    const { sheet, rows } = await audit([{ text: jsonLines(calls.map((members) => log.next(members))) }]);
    for (const link of linksIn(sheet)) if (link.kind === 'figure') expect(rows(link.rows)).toHaveLength(link.count);
  });
  await fc.assert(agrees);
});

test('unsigned and doubtful calls are never counted as signed', () => {
  const { denials } = overviewOf(new Timeline(sample.inspection));
  const unsigned = sample.rows({ deniedOnly: true, verdict: 'unsigned' }).length;
  expect(sample.answer('denials')[0]).toMatch(
    new RegExp(`^${denials} denials among \\d+ calls: ${denials - unsigned} signed, ${unsigned} unsigned`),
  );
  expect(sample.answer('signers').at(-1)).toMatch(/^Nobody signed the outcome of \d+ calls/);
  expect(tampered.table('doubtful', 'tools').map(([tool]) => tool)).toContain('altered');
  expect(tampered.table('signed', 'tools').map(([tool]) => tool)).toEqual(['read_file']);
  expect(tampered.answer('signers')[0]).toContain('invalid');
});

test('completeness is affirmed only of sound chains whose ends are pinned', async () => {
  const briefOf = ({ sheet }) => sheet.answers[1].brief;
  const heads = [digestOf(mixed[0].payload).slice(7)];
  const [open, pinned] = [await audit([mixed[0]], { keys }), await audit([mixed[0]], { keys, heads })];
  expect([quarter, open, tampered, pinned].map(briefOf)).toEqual([
    'No.',
    'That is not proved.',
    'That is not proved.',
    expect.stringMatching(/^Each chain/),
  ]);
  const [first, second, third] = receiptsWith({}, {}, {});
  const { answer } = await audit([[first, altered(second), third]], { keys });
  expect(answer('completeness').join()).not.toContain('No receipt is missing');
});

test.skipIf(!hasSamples)('links that nobody signed do not show that no receipt is missing', async () => {
  const { inspection, answer } = await audit([sharedSample('more-formats/pipelock/edited/no-signature.json')]);
  expect([inspection.verdict, inspection.chains.length]).toEqual(['unsigned', 1]);
  expect(answer('completeness').join()).not.toContain('No receipt is missing');
});

test('a hole after the earlier report is told even where an excerpt excuses it', async () => {
  const [first, , third] = receiptsWith({}, {}, {});
  const earlier = await inspect([first], { keys });
  const baseline = { text: [...verifyJson(earlier, summarise(earlier))].join('') };
  const { inspection, sheet, answer } = await audit([third], { keys, baseline, allowGaps: true });
  expect([inspection.verdict, sheet.answers[1].brief]).toEqual(['verified', 'No.']);
  expect(answer('completeness')[0]).toContain('has a hole');
});

test('in the sample, a second system that watches an agent is no change of policy, and a reviewer is named', () => {
  expect(sample.answer('changes')).toEqual([expect.stringMatching(/^No agent/)]);
  expect(sample.table('unsigned', 'approvals')).toContainEqual([
    'Rejected',
    'on-call-reviewer',
    'order_road_haulage',
    '1',
  ]);
});

test('a tool whose outcome changed with a key is found', async () => {
  const [old, next] = ['old', 'next'].map((name) => createSigner(name, { algorithm: 'Ed25519' }));
  const lines = [
    new ActaLog(old).next(under('a', 'deny')),
    new ActaLog(next).next(under('a', 'allow', { issued_at: '2026-11-04T00:00:00Z' })),
  ];
  const { answer } = await audit([{ text: jsonLines(lines) }], { keys: [old, next].map((key) => actaKeySet(key)) });
  expect(answer('changes')[0]).toBe('read_file: 1 denied under one key, then 1 allowed under the next.');
});

test('a policy that was undone has two periods', () => {
  expect(rollback.table('periods', 'policy').map(([policy]) => policy)).toEqual(
    ['a', 'b', 'a'].map(digestOf).map(short),
  );
  expect(rollback.answer('changes')[1]).toMatch(/, and back\.$/);
});

test('agents that are treated differently under policies of their own show no change', async () => {
  const gateway = createSigner('gateway', { algorithm: 'Ed25519' });
  const log = new ActaLog(gateway);
  const calls = [1, 2].flatMap(() => [
    under('a', 'deny', { agent_id: 'one' }),
    under('b', 'allow', { agent_id: 'two' }),
  ]);
  const { answer, sheet } = await audit([{ text: jsonLines(calls.map((call) => log.next(call))) }], {
    keys: [actaKeySet(gateway)],
  });
  expect(answer('changes')).toEqual([expect.stringMatching(/^No agent/)]);
  expect(sheet.picture.lanes.map(({ name }) => name)).toEqual(expect.arrayContaining(['Calls: one', 'Calls: two']));
});
