import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { LatestAnswer } from '../../webview/common/latestAnswer';

function setUp() {
  const answers = [];
  const asked = [];
  const latest = new LatestAnswer((answer) => answers.push(answer));
  const want = (subject, version) =>
    latest.want({
      subject,
      version,
      ask: (signal) => new Promise((resolve, reject) => asked.push({ version, signal, resolve, reject })),
    });
  return { answers, asked, want };
}

test('a late answer about an earlier subject is dropped', async () => {
  const { answers, asked, want } = setUp();
  want('old', 1);
  want('new', 1);
  asked[1].resolve('second');
  asked[0].resolve('first');
  await setImmediate();
  expect(asked[0].signal.aborted).toBe(true);
  expect(answers).toEqual([{ subject: 'new', value: 'second' }]);
});

test('versions that outpace the answers still get one drawn, and only the last is asked next', async () => {
  const { answers, asked, want } = setUp();
  for (const version of [1, 2, 3]) want('rows', version);
  asked[0].resolve('first');
  await setImmediate();
  expect(answers).toEqual([{ subject: 'rows', value: 'first' }]);
  expect(asked.map(({ version }) => version)).toEqual([1, 3]);
});

test('a failure is reported, and not asked again until the version changes', async () => {
  const { answers, asked, want } = setUp();
  want('rows', 1);
  asked[0].reject(new Error('The engine stopped.'));
  await setImmediate();
  want('rows', 1);
  expect(answers).toEqual([{ subject: 'rows', error: 'The engine stopped.' }]);
  expect(asked).toHaveLength(1);
  want('rows', 2);
  expect(asked).toHaveLength(2);
});
