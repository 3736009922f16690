// From a policy's text to its digests and rules.
import { describe, expect, test } from 'vitest';
import { policyDigestOf } from '../../../scripts/mint/acta';
import { protectMcpPolicies } from '../../../src/core/formats/acta/policies/protectMcpPolicies';
import { rulePlace } from '../../../src/core/policies/ruleText';
import { deniedBy, forbid, PERMIT_ALL } from '../../support/policies';

const read = (texts) =>
  protectMcpPolicies.read(Object.entries(texts).map(([name, text]) => ({ name, folder: 'cedar', text })))[0];
const named = (policy, signedReason, title = 'Bash') =>
  policy.rulesNamedBy({ call: { title, signedReason } }).map(rulePlace);

describe('a Cedar policy', () => {
  test('is numbered through its files in name order, past ten rules, comments and wide characters', () => {
    const last = forbid('Bash', 'context.a == "; forbid 😀"');
    const policy = read({
      'b.cedar': `// é😀 ${last.replace('\n', ' ')}\r\n\r\n  ${last}`,
      'a.cedar': '// Only a comment',
      'B.cedar': Array.from({ length: 11 }, (_, at) => forbid(`t${at}`)).join('\n'),
    });
    expect(named(policy, deniedBy(11, 2, 10).reason)).toEqual(['B.cedar:5', 'B.cedar:21', 'b.cedar:3']);
    expect(policy.parse().rules[11]).toMatchObject({
      text: last,
      range: { start: { line: 2, column: 2 }, end: { line: 3, column: last.split('\n')[1].length } },
    });
  });

  test('never blames a permit, or a number that it lacks', () => {
    expect(named(read({ 'a.cedar': PERMIT_ALL }), deniedBy(0, 7).reason)).toEqual([]);
  });

  test.each([
    ['one: Says; two: more', [1]],
    ['two: Plain; policy2: Again', [3, 5]],
    ['policy3', [7]],
    ['absent: Unknown; one: Says; two: more', [1]],
  ])('reads the newer reason %j against its rules', (detail, lines) => {
    const annotations = [
      '@id("one") @reason("Says; two: more")',
      '@id("two") @reason("Plain")',
      '@id("two") @reason("Again")',
      '',
    ];
    const policy = read({ 'a.cedar': annotations.map((text) => `${text} ${forbid('Bash')}`).join('\n') });
    expect(named(policy, `cedar_deny: ${detail}`)).toEqual(lines.map((line) => `a.cedar:${line}`));
  });

  test('has its digest under other line ends, and says so', () => {
    const text = `${PERMIT_ALL}\n${forbid('Bash')}\n`;
    const digest = policyDigestOf({ 'a.cedar': text });
    const matchOf = (saved, name = 'a.cedar') => read({ [name]: saved }).digests.get(digest);
    expect([text, `\ufeff${text.replaceAll('\n', '\r\n')}`, `${text} `].map((saved) => matchOf(saved))).toEqual([
      'exact',
      'line-ends',
      undefined,
    ]);
    expect(matchOf(text, 'b.cedar')).toBeUndefined();
    expect(read({ 'b.cedar': text }).digests.get(policyDigestOf({ 'policy.cedar': text }))).toBe('exact');
  });

  test('names the line that does not parse', () => {
    expect(read({ 'a.cedar': `// ééé\n${PERMIT_ALL}`, 'b.cedar': '\n\nforbid (oops' }).parse().problem).toMatch(
      /b\.cedar:3$/,
    );
  });

  test('that overflows the engine leaves it working', () => {
    const deep = forbid('Bash', `${'('.repeat(20_000)}true${')'.repeat(20_000)}`);
    expect(read({ 'a.cedar': deep }).parse()).toEqual({ rules: [], problem: 'the Cedar engine gave up on it' });
    expect(read({ 'a.cedar': PERMIT_ALL }).parse().rules).toHaveLength(1);
  });

  test('in a bundle is digested from its contents, whatever hashes the bundle states', () => {
    const files = [{ name: 'a.cedar', sha256: '0'.repeat(64), content: forbid('Bash') }];
    const policy = read({ 'bundle.json': JSON.stringify({ schema: 'acta.policy-bundle.v1', engine: 'cedar', files }) });
    expect(policy.digests.get(policyDigestOf({ 'a.cedar': forbid('Bash') }))).toBe('exact');
    expect(named(policy, deniedBy(0).reason)).toEqual(['a.cedar:1']);
  });
});

describe('a JSON policy', () => {
  const settings = {
    before: 'hunter2',
    tools: { '*': { block: true }, pay: { min_tier: 'trusted' } },
    after: 'hunter2',
  };
  const policy = read({ 'any name.json': JSON.stringify(settings, null, 2) });

  test('falls back on * only for a tool without an entry', () => {
    expect(named(policy, 'policy_block', 'constructor')).toEqual(['any name.json:4']);
    expect(named(policy, 'tier_insufficient', 'pay')).toEqual(['any name.json:7']);
    expect(named(policy, 'policy_block', 'pay')).toEqual([]);
  });

  test('keeps the file’s other members out of its rules', () => {
    expect(JSON.stringify(policy.parse())).not.toContain('hunter2');
  });

  test('has one digest however it is laid out, and none without a canonical form', () => {
    expect(read({ 'a.json': `\ufeff${JSON.stringify({ tools: settings.tools })}` }).digests).toEqual(policy.digests);
    expect(read({ 'a.json': '{"tools":{"\\ud800":{"block":1e999}}}' }).digests.size).toBe(0);
  });

  test.each(['{"tools":{"listChanged":true}}', '{"tools":[]}', '{"tools":{}}', 'permitted'])('is not %s', (text) => {
    expect(protectMcpPolicies.isPolicy({ name: 'a.json', text })).toBe(false);
  });
});
