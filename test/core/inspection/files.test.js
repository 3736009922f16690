import { symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Inspector } from '../../../src/core/inspection/inspector';
import { LIMITS } from '../../../src/core/limits';
import { inspect, problemsOf, trustIn, verdictsOf } from '../../support/inspect';
import { jsonLines, scratch } from '../../support/scratch';
import { altered, keys, packOf, receiptsOf, receiptsWith } from '../../support/story';

const receipts = receiptsOf(3);
const pack = packOf(receipts);
const pretty = (value) => JSON.stringify(value, null, 2);
const messagesOf = ({ checks }) => checks.map(({ message }) => message).join(' ');

describe('a file as people save it', () => {
  test.each([
    ['with a byte order mark and CRLF', `\ufeff${jsonLines(receipts).replaceAll('\n', '\r\n')}`],
    ['with blank lines and no final newline', `\n\n${jsonLines(receipts).replaceAll('\n', '\n\n').trimEnd()}`],
    ['as jq prints a log', receipts.map(pretty).join('\n')],
    ['as an array', pretty(receipts)],
    ['as logs joined with their byte order marks', receipts.map((receipt) => `\ufeff${pretty(receipt)}`).join('')],
    ['as a pack indented with tabs', JSON.stringify(pack, null, '\t')],
    ['as a pack with its members reversed', pretty(Object.fromEntries(Object.entries(pack).reverse()))],
  ])('%s is verified', async (_, text) => {
    const inspection = await inspect([scratch().save('any name.txt', text)], { keys });
    expect([inspection.verdict, ...verdictsOf(inspection)]).toEqual(Array(4).fill('verified'));
  });
});

describe('damage', () => {
  test('in one line leaves the good receipts beside it', async () => {
    const [first, second, third] = receipts.map((receipt) => JSON.stringify(receipt));
    const inspection = await inspect([{ text: [first, second.slice(0, 200), third].join('\n') }], { keys });
    expect(inspection.verdict).toBe('unverifiable');
    expect(verdictsOf(inspection)).toEqual(['verified', 'unverifiable', 'verified']);
    expect(problemsOf(inspection.entries[1])).toEqual(['unchecked json']);
  });

  test('at any point where a pack is cut short never verifies, and is never called tampering', async () => {
    const text = JSON.stringify(pack);
    for (let length = 400; length < text.length; length += length > text.length - 60 ? 1 : 97) {
      const { verdict } = await inspect([{ text: text.slice(0, length) }], { keys });
      expect(verdict, `cut at ${length}`).toBe('unverifiable');
    }
  });

  test('from a half-written last line is named', async () => {
    const { entries } = await inspect([{ text: jsonLines(receipts).slice(0, -50) }], { keys });
    expect(entries[2].checks[0].message).toMatch(/cut short/);
  });

  test('that is a second list of receipts in a pack is not verified', async () => {
    const text = `${JSON.stringify(pack).slice(0, -1)},"receipts":${JSON.stringify([altered(receipts[0])])}}`;
    const inspection = await inspect([{ text }], { keys });
    expect(inspection.verdict).toBe('unverifiable');
    expect(messagesOf(inspection)).toMatch(/“receipts” appears twice/);
  });
});

describe('a file that holds no receipts', () => {
  test.each([
    ['an empty array', '[]', /holds no receipts/],
    ['an error reply', '{"detail":"Not authenticated"}', /error reply/],
    ['a key file', JSON.stringify(keys[0]), /is a key file/],
    ['other JSON', '{"name":"x"}', /holds no receipts/],
    ['an empty pack', JSON.stringify(packOf([])), /no receipts/],
  ])('is named, and unverifiable: %s', async (_, text, message) => {
    const inspection = await inspect([{ text }], { keys });
    expect(inspection.verdict).toBe('unverifiable');
    expect(messagesOf(inspection)).toMatch(message);
  });

  test.each([
    ['empty', ' \n', /is empty/],
    ['HTML', '<html><body>502</body></html>', /not JSON/],
    ['a zip archive', 'PK\x03\x04rest', /zip archive/],
  ])('cannot be read if it is %s', async (_, content, message) => {
    await expect(inspect([scratch().save('pack.json', content)])).rejects.toThrow(message);
  });

  test.each([
    ['missing', undefined],
    ['empty', ''],
    ['an error reply', '{"error":"rate limited"}'],
    ['cut very short', '{"bund'],
    ['signed in an unknown format', '{"claim":1,"signature":"abc"}'],
  ])('keeps good receipts beside it from being verified as a whole if it is %s', async (_, content) => {
    const { folder, save } = scratch();
    const other = content === undefined ? join(folder, 'missing.json') : save('other.json', content);
    const inspection = await inspect([pack, other], { keys });
    expect([inspection.verdict, ...verdictsOf(inspection).slice(0, 3)]).toEqual([
      'unverifiable',
      ...Array(3).fill('verified'),
    ]);
  });

  test('does not lower the verdict if it is a companion', async () => {
    const decisions = { text: jsonLines([{ v: 2, tool: 'ls', decision: 'deny', reason_code: 'policy_deny' }]) };
    const inspection = await inspect([pack, { rows: [] }, { text: 'plain words' }, decisions], { keys });
    expect(inspection.verdict).toBe('verified');
    expect(inspection.entries).toHaveLength(3);
  });

  test('never shows a private key', async () => {
    const text = '{"privateKey":"SECRETSECRET" "publicKey":"x"}';
    await expect(inspect([{ text }])).rejects.toThrow(
      expect.objectContaining({ message: expect.not.stringContaining('SECRET') }),
    );
  });
});

describe('keys beside the evidence', () => {
  test.each(['jwks.json', 'anything.txt', 'keys/gateway.json'])('in %s earn self-consistent', async (name) => {
    const { save } = scratch();
    save(name, keys[0]);
    expect((await inspect([save('log.jsonl', jsonLines(receipts))])).verdict).toBe('self-consistent');
  });

  test.skipIf(process.platform === 'win32')('are not looked for behind a link', async () => {
    const { folder, save } = scratch();
    symlinkSync(scratch().save('jwks.json', keys[0]), join(folder, 'jwks.json'));
    expect((await inspect([save('log.jsonl', jsonLines(receipts))])).verdict).toBe('unverifiable');
  });
});

describe('limits', () => {
  const ofSize = (bytes) => {
    const padded = (length) => JSON.stringify(receiptsWith({ note: 'x'.repeat(length) })[0]);
    return { text: padded(bytes - padded(0).length) };
  };
  // The receipt and its payload are two levels.
  const nested = (levels) =>
    receiptsWith({ note: JSON.parse(`${'['.repeat(levels - 2)}${']'.repeat(levels - 2)}`) })[0];

  test('a receipt may be 16 MiB and no more', async () => {
    expect((await inspect([ofSize(LIMITS.receiptBytes)], { keys })).verdict).toBe('verified');
    const { entries } = await inspect([ofSize(LIMITS.receiptBytes + 1)], { keys });
    expect(entries[0].checks).toMatchObject([{ code: 'limit', message: expect.stringContaining('16 MiB') }]);
  });

  test('a receipt may nest 200 levels and no more', async () => {
    expect((await inspect([nested(200)], { keys })).verdict).toBe('verified');
    const { entries } = await inspect([nested(201)], { keys });
    expect(entries[0].checks).toMatchObject([{ state: 'unchecked', message: expect.stringContaining('200 levels') }]);
  });

  test.skipIf(process.platform === 'win32')('a file past 4 GiB is refused', async () => {
    const path = scratch().save('huge.jsonl', jsonLines(receipts));
    truncateSync(path, LIMITS.fileBytes + 1);
    await expect(inspect([path])).rejects.toThrow(/limit of 4 GiB/);
  });

  test('more than a million records are refused', async () => {
    await expect(inspect([{ text: '{}\n'.repeat(LIMITS.items + 1) }])).rejects.toThrow(/limit of 1,000,000/);
  });
});

test('JSON that cannot be read is named with its line and column', async () => {
  await expect(inspect([{ text: '{\n  "a": 1,\n}' }])).rejects.toThrow(/at line 3, column 1.*property name expected/);
});

test('a receipt from the future is judged again once its time has come', async () => {
  const inAnHour = Date.now() + 3_600_000;
  const path = scratch().save('receipt.json', receiptsWith({ issued_at: new Date(inAnHour).toISOString() }));
  const inspector = new Inspector();
  const verdict = async () => (await inspector.inspect({ inputs: [{ path }] }, trustIn({ keys }))).verdict;
  expect(await verdict()).toBe('invalid');
  vi.setSystemTime(inAnHour);
  onTestFinished(() => vi.useRealTimers());
  expect(await verdict()).toBe('verified');
});
