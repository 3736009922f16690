import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Chain } from '../../../scripts/mint/asqav';
import { createSigner, keySet } from '../../../scripts/mint/keys';
import { sha256Hex } from '../../../src/core/bytes';
import { Inspector } from '../../../src/core/inspection/inspector';
import { describePlace } from '../../../src/core/intake/locate';
import { inspect, trustIn } from '../../support/inspect';
import { jsonLines, scratch } from '../../support/scratch';
import { altered, keys, receiptsOf, receiptsWith, resultOf } from '../../support/story';
import { tarOf } from '../../support/tar';
import { dockerLogOf, utf16Of } from '../../support/wrappings.mjs';
import { zipOf } from '../../support/zip';

const receipts = receiptsOf(3);
const honest = jsonLines(receipts);
const tampered = jsonLines([receipts[0], receipts[1], altered(receipts[2])]);
const prefixed = (text) => text.replace(/^(?=.)/gm, '2026-11-03T09:00:00Z [RECEIPT] ');
const messagesOf = ({ checks }) => checks.map(({ message }) => message).join('\n');
const rolesOf = ({ roles }) => roles.map(({ label, role }) => `${label}: ${role}`);
const bytesOf = (bytes) => ({ ...resultOf(null), result_digest: `sha256:${sha256Hex(bytes)}` });

function inspectorFor(path) {
  const inspector = new Inspector();
  onTestFinished(() => inspector.close());
  return (watching) => inspector.inspect({ inputs: [{ path }] }, trustIn({ keys }), watching);
}

/** Makes a change once the files have been opened, and before the verdict. */
function meanwhile(change) {
  let isDue = true;
  return { onProgress: ({ label }) => label === 'Verifying' && isDue && (change(), (isDue = false)) };
}

describe.each([
  ['in a zip', (text) => zipOf([['d/log', text]])],
  ['in a tar', (text) => tarOf([['log', text]])],
  ['in a tar.gz in a zip', async (text) => zipOf([['in', await tarOf([['log', text]], { gzip: true })]])],
  ['gzipped', gzipSync],
  ['in UTF-16', utf16Of],
  ['behind a prefix', prefixed],
  ['in a Docker log', (text) => dockerLogOf(prefixed(text))],
])('a log %s', (_, wrap) => {
  test('has its verdict whether it is named, in a folder or both, and is read once', async () => {
    for (const [text, verdict] of [
      [honest, 'verified'],
      [tampered, 'invalid'],
    ]) {
      const { folder, save } = scratch();
      const path = save('evidence', await wrap(text));
      for (const inputs of [[path], [folder], [`${folder}/.`, path]])
        expect(await inspect(inputs, { keys })).toMatchObject({ verdict, entries: { length: 3 } });
    }
  });

  test('keeps its line numbers, and is followed when it changes', async () => {
    const path = scratch().save('evidence', await wrap(honest));
    const again = inspectorFor(path);
    await again();
    expect(await again()).toMatchObject({ verdict: 'verified', signaturesChecked: 0 });
    writeFileSync(path, await wrap(`\n${tampered}`));
    const { verdict, entries } = await again();
    expect([verdict, describePlace(entries[2], undefined)]).toEqual(['invalid', expect.stringMatching(/^line 4,/)]);
  });

  test('is not verified if it is rewritten and lengthened while it is read', async () => {
    const path = scratch().save('evidence', await wrap(honest));
    const longer = await wrap(jsonLines([altered(receipts[0])]) + honest);
    const inspection = await inspectorFor(path)(meanwhile(() => writeFileSync(path, longer)));
    expect(inspection.verdict).not.toBe('verified');
    expect(messagesOf(inspection)).toMatch(/^evidence changed while it was read/m);
  });

  test('is a response, and no evidence, if a signed digest binds its saved bytes', async () => {
    const { folder, save } = scratch();
    const response = Buffer.from(await wrap(tampered));
    const [path, receipt] = [save('response', response), save('receipt', receiptsWith(bytesOf(response))[0])];
    const inspection = await inspect([folder], { keys });
    expect([inspection.verdict, ...rolesOf(inspection)]).toEqual(['verified', 'receipt: receipts', 'response: bound']);
    for (const { coverage } of [inspection, await inspect([receipt], { keys, responses: [path] })])
      expect(coverage).toMatchObject({ tally: { matched: 1, missing: 0 }, unclaimed: [] });
  });

  test('is not taken out of the evidence by a stranger’s digest', async () => {
    const { folder, save } = scratch();
    const stranger = createSigner('stranger', { algorithm: 'Ed25519' });
    const hidden = readFileSync(save('hidden', await wrap(tampered)));
    save('receipt', new Chain(stranger).next(bytesOf(hidden)));
    save('jwks.json', keySet(stranger));
    expect((await inspect([folder], { keys })).verdict).toBe('invalid');
  });
});

test('a Docker log that only grows while it is read keeps its verdict', async () => {
  const path = scratch().save('log', dockerLogOf(honest, 100));
  const inspection = await inspectorFor(path)(meanwhile(() => appendFileSync(path, dockerLogOf('more\n'))));
  expect([inspection.verdict, messagesOf(inspection)]).toEqual(['verified', expect.stringMatching(/grew while/)]);
});

test.each([
  ['a false zip', 'PK\x03\x04', /odd cannot be read: .*zip archive/],
  ['a zip that is not accepted', zipOf([['../a', '1']]), /odd cannot be read in full: .*not a plain/],
  ['a database', 'SQLite format 3\0', /odd cannot be read: it is a SQLite database/],
])('%s counts against the verdict, named or not, unless a signed digest binds it', async (_, content, message) => {
  const { folder, save } = scratch();
  const [odd, log] = [save('odd', content), save('log', honest)];
  for (const inputs of [[folder], [odd, log]]) {
    save('log', honest);
    const inspection = await inspect(inputs, { keys });
    expect([inspection.verdict, messagesOf(inspection)]).toEqual(['unverifiable', expect.stringMatching(message)]);
    save('log', receiptsWith(bytesOf(content))[0]);
    expect((await inspect(inputs, { keys })).verdict).toBe('verified');
  }
});

test('an archive, a file in it, and a gzipped or UTF-16 file each match their own digest', async () => {
  const { folder, save } = scratch();
  const archive = readFileSync(
    save(
      'a.zip',
      zipOf([
        ['inner', { n: 1 }],
        ['rest', { n: 0 }],
      ]),
    ),
  );
  save('b.gz', gzipSync('{"n":2}'));
  save('c', utf16Of('{"n":"é"}\r\n'));
  const results = [{ n: 1 }, { n: 2 }, { n: 'é' }].map((value) => resultOf(value));
  save('log', jsonLines(receiptsWith(bytesOf(archive), ...results)));
  const { verdict, coverage } = await inspect([folder], { keys });
  expect([verdict, coverage.tally, coverage.unclaimed]).toEqual(['verified', { matched: 4, missing: 0 }, []]);
});

test('a key file in UTF-16 can be trusted, and is found beside the evidence', async () => {
  const { save } = scratch();
  const [keyFile, log] = [
    save('jwks.json', utf16Of(JSON.stringify(keys[0], null, 2))),
    save('log.gz', gzipSync(honest)),
  ];
  expect((await inspect([log])).verdict).toBe('self-consistent');
  expect((await inspect([log], { keys: [keyFile] })).verdict).toBe('verified');
});

describe('in a program’s output', () => {
  const output = (line) => ({ text: `starting\n42\n[INFO] ready\n${line}\n${prefixed(honest)}bye\n` });

  test('other lines are counted as skipped', async () => {
    const inspection = await inspect([output('[INFO] {"port":1} (3 ms)')], { keys });
    expect([inspection.verdict, inspection.entries.length]).toEqual(['verified', 3]);
    expect(messagesOf(inspection)).toMatch(/Skipped 5 lines/);
  });

  const line = JSON.stringify(altered(receipts[0]));
  test.each([
    ['loses its end', `[RECEIPT] ${line.slice(0, 60)}`],
    ['loses its start', line.slice(60)],
    ['is quoted in a message', `level=info msg=${JSON.stringify(line)}`],
  ])('a receipt that %s is damage, at its own line', async (_, damage) => {
    const { verdict, entries } = await inspect([output(damage)], { keys });
    expect([verdict, describePlace(entries[0], undefined)]).toEqual([
      'unverifiable',
      expect.stringMatching(/^line 4,/),
    ]);
  });
});
