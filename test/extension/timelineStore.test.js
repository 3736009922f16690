import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { TimelineStore } from '../../src/extension/views/timelineStore';
import { ingredientId, merged, without } from '../../src/ingredients';
import { scratch } from '../support/scratch';

const SAMPLE = join('/extensions', 'next-release', 'sample');
const HEAD = 'ab'.repeat(32);
const adding = (more) => (evidence) => merged(evidence, more);

// The files in timelines-v1 are what users have stored. They are never written again.
test('format 1 opens whole, under the same names, wherever the sample now is', () => {
  const { folder } = scratch();
  cpSync(fileURLToPath(new URL('../fixtures/timelines-v1', import.meta.url)), folder, { recursive: true });
  const store = new TimelineStore(folder, SAMPLE);
  expect(store.read(store.idOf('file:///audit/receipts.jsonl'))).toEqual({
    evidence: {
      inputs: [{ path: '/audit/more.jsonl' }],
      responses: [{ path: '/audit/responses' }],
      heads: [HEAD],
      allowGaps: true,
    },
  });
  const pack = { path: join(SAMPLE, 'sample.audit-pack.json') };
  expect(store.read(store.idOf({ inputs: [pack] }))).toEqual({
    title: 'Sample (made up)',
    evidence: { inputs: [pack], sampleTrust: ['cd'.repeat(32)] },
  });
  const texts = { inputs: [{ name: 'a.json', text: '{}', beside: '/audit/a.json' }], pasted: 'denied' };
  expect(store.read(store.idOf(texts))).toEqual({ evidence: { ...texts, isLost: true } });
});

test('a timeline has one name in whatever order its files were chosen', () => {
  const [store, a, b] = [new TimelineStore(scratch().folder, SAMPLE), { path: '/a' }, { path: '/b' }];
  expect(store.idOf({ inputs: [a, b] })).toBe(store.idOf({ inputs: [b, a], heads: undefined }));
  expect(store.idOf({ inputs: [a, b] })).not.toBe(store.idOf({ inputs: [a], responses: [b] }));
});

test('two windows keep each other’s additions, and each can be removed', () => {
  const { folder } = scratch();
  const [one, other] = [new TimelineStore(folder, SAMPLE), new TimelineStore(folder, SAMPLE)];
  one.edit('id', adding({ heads: [HEAD], responses: [{ path: '/a' }] }));
  other.edit('id', adding({ inputs: [{ path: '/a' }], heads: [HEAD], allowGaps: true }));
  const whole = { inputs: [{ path: '/a' }], responses: [{ path: '/a' }], heads: [HEAD], allowGaps: true };
  expect(one.read('id').evidence).toEqual(whole);
  for (const id of [ingredientId('heads', HEAD), ingredientId('responses', { path: '/a' }), ingredientId('allowGaps')])
    one.edit('id', (evidence) => without(evidence, id));
  expect(other.read('id').evidence).toStrictEqual({ inputs: [{ path: '/a' }] });
});

test.each(['', '{"evidence":{"inp', 'null', '{}'])(
  'a record damaged to %j stays lost until that is accepted',
  (text) => {
    const store = new TimelineStore(scratch().folder, SAMPLE);
    store.edit('id', adding({ heads: [HEAD] }));
    writeFileSync(join(store.folder, readdirSync(store.folder)[0]), text);
    store.edit('id', adding({ heads: [HEAD] }));
    expect(store.read('id').evidence).toEqual({ inputs: [], heads: [HEAD], isLost: true });
    store.edit('id', (evidence) => without(evidence, ingredientId('isLost')));
    expect(store.read('id').evidence).toEqual({ inputs: [], heads: [HEAD] });
  },
);
