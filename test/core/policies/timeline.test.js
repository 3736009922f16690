// From a receipt to the rule that stopped its call, and how far that is proved.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ActaLog, actaKeySet, policyDigestOf } from '../../../scripts/mint/acta';
import { sha256 } from '../../../scripts/mint/encoding';
import { rulePlace } from '../../../src/core/policies/ruleText';
import { toMarkdown } from '../../../src/core/report/markdown';
import { detailOf } from '../../../src/core/timeline/detail';
import { unjudgedDetail } from '../../../src/core/timeline/pending';
import { Timeline } from '../../../src/core/timeline/timeline';
import { inspect } from '../../support/inspect';
import { deniedBy, forbid, PERMIT_ALL } from '../../support/policies';
import { hasSamples, sample, sampleCases } from '../../support/samples';
import { jsonLines, scratch } from '../../support/scratch';
import { signer } from '../../support/story';
import { tarOf } from '../../support/tar';

const LOG = '.protect-mcp-receipts.jsonl';
const keys = [actaKeySet(signer)];
const timelineOf = async (files, options = { keys }) => new Timeline(await inspect(files, options));
const detailAt = ({ items, inspection }, index = 0) => detailOf(items[index], inspection);

describe.skipIf(!hasSamples)('the captures of protect-mcp', () => {
  const captured = (folder, ...files) =>
    timelineOf(
      files.length > 0 ? files.map((file) => sample('policies', folder, file)) : [sample('policies', folder)],
      {
        keys: [sample('policies', folder, 'gateway-key.public.json')],
      },
    );

  test.each(sampleCases('policies/cases.json'))('$folder, as a log and as a folder', async ({ folder, calls }) => {
    for (const { items, inspection } of [await captured(folder, LOG), await captured(folder)]) {
      expect(inspection.verdict).toBe('verified');
      expect(inspection.coverage.unclaimed.map(({ label }) => label).join()).not.toMatch(
        /cedar|protect-mcp\.json|events/,
      );
      const signed = items.filter(({ basis }) => basis === 'signed');
      expect(signed.map(({ title, outcome, rules = [] }) => [title, outcome, rules.map(rulePlace)])).toEqual(
        calls.map(({ tool, outcome, rules }) => [tool, outcome, rules]),
      );
    }
  });

  test('a replay finds the rule that failed, once it has the arguments', async () => {
    const lacking = detailAt(await captured('hook-cedar', LOG), 7);
    expect(lacking.policy).toMatchObject({ standing: 'unproved', rules: [] });
    expect(lacking.advice[0]).toContain('hook events');
    expect(detailAt(await captured('hook-cedar', LOG, 'hook-events.jsonl'), 7).policy).toMatchObject({
      standing: 'replayed',
      rules: [{ place: '30-secrets.cedar:9', failure: expect.stringContaining('host') }],
    });
  });

  test('a decision log leads to the rule, and proves nothing', async () => {
    const { policy } = detailAt(await captured('hook-cedar', '.protect-mcp-log.jsonl'), 2);
    expect(policy).toMatchObject({ standing: 'unproved', rules: [{ name: 'no-recursive-delete', line: 3 }] });
  });

  test('an engine that did not load is not traced to a policy', async () => {
    expect(detailAt(await captured('no-engine', LOG)).policy).toBeUndefined();
  });
});

describe('the rule behind a denial', () => {
  const TEXT = `${PERMIT_ALL}\n\n@id("no-shell")\n${forbid('Bash', 'context.note != "\u202e"')}\n`;
  const denial = { tool_name: 'Bash', ...deniedBy(1), policy_digest: policyDigestOf({ 'a.cedar': TEXT }) };
  function gateway(text = TEXT, members = {}) {
    const { folder, save } = scratch();
    if (text !== null) save('cedar/a.cedar', text);
    return {
      folder,
      save,
      log: save('receipts.jsonl', jsonLines([new ActaLog(signer).next({ ...denial, ...members })])),
    };
  }

  test('is quoted and proved, filters the calls, and is found by a search', async () => {
    const timeline = await timelineOf([gateway().log]);
    const detail = detailAt(timeline);
    expect(detail.policy).toMatchObject({ standing: 'proved', rules: [{ name: 'no-shell', place: 'a.cedar:3' }] });
    expect(toMarkdown(detail)).toContain('context.note != "\\u202E"');
    expect(unjudgedDetail(detail).policy.standing).toBe('unproved');
    const totalFor = (query) => timeline.page(query, 0, 9).total;
    const [{ id }] = timeline.items[0].rules;
    const queries = [{ rule: { id } }, { rule: { id: 'other' } }, { search: 'no-shell' }, { search: 'a.cedar:3' }];
    expect(queries.map(totalFor)).toEqual([1, 0, 1, 1]);
  });

  const short = sha256(TEXT).toString('hex').slice(0, 16);
  test.each([
    ['other line ends', [TEXT.replaceAll('\n', '\r\n')], 'proved', 1, 'line ends'],
    ['a changed comment', [`${TEXT}//`], 'changed', 0, 'has changed'],
    ['no policy', [null], 'absent', 0, 'no such policy'],
    ['a short digest', [TEXT, { policy_digest: short }], 'unproved', 1, 'likely'],
    ['a default denial', [TEXT, deniedBy()], 'proved', 0, 'none permits it'],
    ['a reason that names a permit', [TEXT, deniedBy(0)], 'unproved', 0, 'names no rule'],
  ])('with %s', async (_, setup, standing, count, words) => {
    const timeline = await timelineOf([gateway(...setup).log]);
    expect(detailAt(timeline).policy).toMatchObject({ standing, text: expect.stringContaining(words) });
    expect([detailAt(timeline).policy.rules.length, timeline.items[0].rules?.length ?? 0]).toEqual([count, count]);
  });

  test('is not proved under a key that is not trusted, or by an altered receipt', async () => {
    const { log, save } = gateway();
    const altered = save('altered.jsonl', readFileSync(log, 'utf8').replace('"Bash"', '"Read"'));
    for (const timeline of [await timelineOf([log], {}), await timelineOf([altered])])
      expect(detailAt(timeline).policy).toMatchObject({ standing: 'unproved', rules: [{ name: 'no-shell' }] });
  });

  test('comes from the version that decided, among several in an archive', async () => {
    const { folder, save, log } = gateway(null);
    const files = { 'receipts.jsonl': readFileSync(log), 'new/a.cedar': `\n${TEXT}`, 'old/a.cedar': TEXT };
    save('evidence.tar', await tarOf(Object.entries(files)));
    const { items, inspection } = await timelineOf([join(folder, 'evidence.tar')]);
    expect(items[0].rules.map(rulePlace)).toEqual(['a.cedar:3']);
    expect(inspection.roles.map(({ role }) => role).sort()).toEqual(['policy', 'policy', 'receipts']);
  });

  test('cannot hide a receipt under a policy’s name', async () => {
    const { folder, save, log } = gateway();
    save('cedar/b.cedar', readFileSync(log, 'utf8').slice(0, -20));
    expect((await timelineOf([folder])).inspection.verdict).toBe('unverifiable');
  });
});
