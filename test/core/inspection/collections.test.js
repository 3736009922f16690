import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Chain, packEntry } from '../../../scripts/mint/asqav';
import { createSigner, keySet } from '../../../scripts/mint/keys';
import { Inspector } from '../../../src/core/inspection/inspector';
import { summarise } from '../../../src/core/report/summary';
import { writeReport } from '../../../src/core/report/write';
import { inspect, problemsOf, trustIn } from '../../support/inspect';
import { jsonLines, scratch } from '../../support/scratch';
import { altered, keys, packOf, receiptsOf, receiptsWith, resultOf, signer } from '../../support/story';
import { tarOf } from '../../support/tar';

const responses = [{ rows: [1] }, { rows: [2] }];
const receipts = receiptsWith(...responses.map((response) => resultOf(response)));
const pack = packOf(receipts);
const stranger = createSigner('stranger', { algorithm: 'Ed25519', organization: 'another' });
const span = (receipt) => ({ name: 'tool', attributes: { 'asqav.receipt': JSON.stringify(receipt) } });
const tallyOf = ({ coverage: { tally, unclaimed } }) => tally && { ...tally, unclaimed: unclaimed.length };

const FORMS = {
  folder(entries) {
    const { folder, save } = scratch();
    for (const [name, content] of entries) save(name, content);
    return folder;
  },
  tar: async (entries) => scratch().save('evidence.bin', await tarOf(entries)),
  tgz: async (entries) => scratch().save('evidence.bin', await tarOf(entries, { gzip: true })),
};

describe.each(Object.entries(FORMS))('a %s', (_, make) => {
  const open = async (entries, options = { keys }) => inspect([await make(entries)], options);

  test('is read by content, and its responses are matched', async () => {
    const inspection = await open([
      ['x/1', pack],
      ['b', responses[0]],
      ['c', responses[1]],
      ['.DS_Store', '\0\0\0\x01Bud1'],
    ]);
    expect(inspection.verdict).toBe('verified');
    expect(tallyOf(inspection)).toEqual({ matched: 2, missing: 0, unclaimed: 0 });
  });

  test('shows an altered response as a gap', async () => {
    const inspection = await open([
      ['pack', pack],
      ['b', responses[0]],
      ['c', { rows: [3] }],
    ]);
    expect(tallyOf(inspection)).toEqual({ matched: 1, missing: 1, unclaimed: 1 });
  });

  test.each([
    ['a signing request', { rows: [3], result_digest: receipts[0].payload.result_digest }, 'trace'],
    ['a key set', { rows: [3], ...keySet(stranger) }, 'keys'],
    ['a report', { report: 'Receipt Inspector 1' }, 'report'],
    ['a README', '# Evidence\n[Keys](jwks.json)\n```\n{"payload": {...}, "signature": "…"}\n```\n', 'other'],
    ['a cover letter', '<html><title>Evidence for March</title><p>No errors were found.</p></html>', 'other'],
    ['a checksum list', `${'ab'.repeat(32)}  pack\n`, 'other'],
    [
      'a rehash script',
      'import json\nfor r in pack["receipts"]:\n  print({"signature": r["signature"], "payload": 1})\n',
      'other',
    ],
  ])('says that the responses went unchecked where it holds only %s', async (_, content, role) => {
    const inspection = await open([
      ['pack', pack],
      ['x', content],
    ]);
    expect([inspection.verdict, tallyOf(inspection)]).toEqual(['verified', undefined]);
    expect(inspection.roles.map((file) => file.role)).toEqual(['receipts', role]);
    expect(summarise(inspection).headline).toContain(
      `2 result digests ${role === 'other' ? 'and 1 other file ' : ''}went unchecked`,
    );
  });

  test('with nothing but receipts and keys has no gap, and trusts none of its keys', async () => {
    const inspection = await open(
      [
        ['log', jsonLines(receipts)],
        ['k', keys[0]],
      ],
      {},
    );
    expect([inspection.verdict, tallyOf(inspection)]).toEqual(['self-consistent', undefined]);
  });

  test.each([
    ['altered', altered(receiptsWith({ nonce: 'other' })[0]), 'invalid'],
    ['dressed as an empty list', { ...altered(receipts[0]), receipts: [] }, 'unverifiable'],
    ['stripped of its signature', { payload: receipts[0].payload }, 'unsigned'],
    ['cut short', JSON.stringify(pack).slice(0, 900), 'unverifiable'],
    ['saved as UTF-16', Buffer.from(`\ufeff${JSON.stringify(altered(receipts[0]))}`, 'utf16le'), 'invalid'],
    ['in a span that is cut short', JSON.stringify(span(receipts[0])).slice(0, -20), 'unverifiable'],
    ['in an event, as a string', { data: JSON.stringify(altered(receipts[0])) }, 'invalid'],
    ['in a span that also holds keys', { ...span(altered(receipts[0])), ...keys[0] }, 'invalid'],
    ['stripped and dressed as a report', { report: 'Receipt Inspector 1', payload: receipts[0].payload }, 'unsigned'],
    ['behind zeros', `${'\0'.repeat(20_000)}\n${jsonLines([altered(receipts[0])])}`, 'invalid'],
    ['hidden behind padding', { pad: 'x'.repeat(3_000_000), ...altered(receipts[0]) }, 'invalid'],
  ])('counts a receipt that is %s, under any name', async (_, content, verdict) => {
    expect(
      (
        await open([
          ['pack', pack],
          ['._notes', content],
        ])
      ).verdict,
    ).toBe(verdict);
  });

  test('takes a file shaped like a receipt for a response if a signed digest binds it', async () => {
    const response = altered(receiptsOf(1)[0]);
    const inspection = await open([
      ['log', jsonLines(receiptsWith(resultOf(response)))],
      ['response', response],
    ]);
    expect([inspection.verdict, inspection.entries.length]).toEqual(['verified', 1]);
    expect(tallyOf(inspection)).toEqual({ matched: 1, missing: 0, unclaimed: 0 });
  });
});

describe('a signed digest of a file of receipts', () => {
  test('under a stranger’s key does not take a trusted signer’s pack out of the evidence', async () => {
    const bad = packOf([altered(receipts[0])]);
    const cover = packEntry(new Chain(stranger).next(resultOf(bad)), stranger);
    expect((await inspect([bad, cover], { keys })).verdict).toBe('invalid');
  });

  test('binds it in any order, though a bound copy of that receipt has the digest too', async () => {
    const sample = altered(receiptsWith({ nonce: 'sample' })[0]);
    const chain = new Chain(signer);
    const first = chain.next(resultOf(sample));
    const files = [[first, chain.next(resultOf(first))], sample, first];
    for (const order of [files, files.toReversed()]) expect((await inspect(order, { keys })).verdict).toBe('verified');
  });
});

test.each(['', { error: 'unauthorized' }])('a named file of %j counts, before or after its folder', async (content) => {
  const folder = FORMS.folder([
    ['pack', pack],
    ['february', content],
  ]);
  const inputs = [folder, join(folder, 'february')];
  for (const order of [inputs, inputs.toReversed()])
    expect((await inspect(order, { keys })).verdict).toBe('unverifiable');
});

test('an altered response leaves a gap though it is named as well as its folder', async () => {
  const folder = FORMS.folder([
    ['pack', pack],
    ['response', { rows: [3] }],
  ]);
  expect(tallyOf(await inspect([folder, join(folder, 'response')], { keys }))).toMatchObject({ missing: 2 });
});

describe('an archive', () => {
  test('with two entries of one name is reported', async () => {
    const inspection = await inspect(
      [
        await FORMS.tar([
          ['pack', pack],
          ['a', responses[0]],
          ['./a', responses[1]],
        ]),
      ],
      { keys },
    );
    expect([inspection.verdict, ...problemsOf(inspection)]).toEqual(['unverifiable', 'unchecked file']);
  });

  test('has its links named and not followed', async () => {
    const link = { name: 'link', type: 'symlink', linkname: scratch().save('outside', responses[0]) };
    const inspection = await inspect([await FORMS.tar([['pack', pack], [link], ['../../c', responses[1]]])], { keys });
    expect(tallyOf(inspection)).toMatchObject({ matched: 1, missing: 1 });
    expect(inspection.checks.map(({ message }) => message)).toContainEqual(expect.stringMatching(/not followed: link/));
  });

  test('that is cut short shows what came before, and is not verified', async () => {
    const whole = await tarOf([
      ['pack', pack],
      ['b', 'x'.repeat(5000)],
    ]);
    const inspection = await inspect([scratch().save('cut.tar', whole.subarray(0, -4000))], { keys });
    expect([inspection.verdict, inspection.entries.length]).toEqual(['unverifiable', 2]);
  });
});

describe('supplied responses', () => {
  test('that match only in part leave a gap', async () => {
    const inspection = await inspect([pack], {
      keys,
      responses: [responses[0], { jsonrpc: '2.0', id: 1, result: responses[1] }],
    });
    expect(tallyOf(inspection)).toEqual({ matched: 1, missing: 1, partial: 1, unclaimed: 0 });
  });

  test('in an empty folder are all missing', async () => {
    expect(tallyOf(await inspect([pack], { keys, responses: [scratch().folder] }))).toMatchObject({ missing: 2 });
  });

  test('serve receipts that bind them in different forms, at any size', async () => {
    const value = { text: 'x'.repeat(300_000) };
    const text = JSON.stringify(value, null, 1);
    const inspection = await inspect([receiptsWith(resultOf(value), resultOf(text))], { keys, responses: [{ text }] });
    expect(tallyOf(inspection)).toMatchObject({ matched: 2 });
  });

  test('serve every receipt that binds them', async () => {
    const twice = receiptsWith(resultOf(null), resultOf(null));
    expect(tallyOf(await inspect([twice], { keys, responses: [{ text: 'null' }] }))).toMatchObject({ matched: 2 });
  });
});

describe('an altered pack beside a good one', () => {
  const bad = packOf(receiptsOf(3));
  bad.receipts[1].payload.tool_name = 'altered';
  const text = JSON.stringify(bad);
  const escaped = (_, letter, rest) => `"\\u00${letter.charCodeAt(0).toString(16)}${rest}`;
  const manyKeys = { keys: Array(200).fill(keys[0].keys[0]) };

  test.each([
    ['a long key set before everything else', JSON.stringify(Object.assign({ jwks: null }, bad, { jwks: manyKeys }))],
    ['a stray first byte', `x${text}`],
    ['its first brace gone', text.slice(1)],
    ['a long stretch of prose', `${'words '.repeat(9000)}${text}`],
    ['a stream frame', `event: run_started\ndata: {"run_id":"arun_1","agent_id":"a"}\n\n${text}`],
    ['an unknown wrapper', JSON.stringify({ detail: 'ok', export: bad })],
    [
      'escaped names in a report',
      `{"report":"Receipt Inspector 1",${text.slice(1).replace(/"([a-z])(\w*":)/g, escaped)}`,
    ],
    ['the disclosure of a report', `{"report":"Receipt Inspector 1",${text.slice(1)}`],
  ])('is not hidden by %s', async (_, content) => {
    const { folder, save } = scratch();
    const paths = [save('good', pack), save('bad', content)];
    for (const inputs of [paths, [folder]])
      expect(['invalid', 'unverifiable']).toContain((await inspect(inputs, { keys })).verdict);
  });
});

describe('an honest folder stays verified', () => {
  test('when a pack in it is also named', async () => {
    const { folder, save } = scratch();
    const [path, inspector] = [save('pack', pack), new Inspector()];
    await inspector.inspect({ inputs: [{ path: folder }] }, trustIn({ keys }));
    const { verdict, entries } = await inspector.inspect({ inputs: [{ path: folder }, { path }] }, trustIn({ keys }));
    expect([verdict, entries.length]).toEqual(['verified', 2]);
  });

  test.each([
    ['a large one shaped like a receipt', { payload: { issuer_id: 'x', rows: 'x'.repeat(1_100_000) } }],
    ['one with more items than the limit of records', [{ resource: 1 }, ...Array(1_000_000).fill(0)]],
  ])('with a signed-for response that is %s', async (_, response) => {
    const inspection = await inspect(
      [
        FORMS.folder([
          ['log', receiptsWith(resultOf(response))],
          ['response', response],
        ]),
      ],
      { keys },
    );
    expect([inspection.verdict, tallyOf(inspection)]).toEqual(['verified', { matched: 1, missing: 0, unclaimed: 0 }]);
  });

  test.each([
    ['a decision log', { v: 2, tool: 'Bash', decision: 'deny', request_id: 'r1', timestamp: 1 }],
    ['trusted keys that signed nothing here', keySet(stranger)],
  ])('with no gap beside %s', async (_, content) => {
    const folder = FORMS.folder([
      ['pack', pack],
      ['other', content],
    ]);
    const inspection = await inspect([folder], { keys: [...keys, keySet(stranger)] });
    expect([inspection.verdict, tallyOf(inspection)]).toEqual(['verified', undefined]);
  });

  test.each(['report.html', 'report.json'])('with no gap once %s is saved in it', async (name) => {
    const folder = FORMS.folder([['pack', pack]]);
    await writeReport(await inspect([folder], { keys }), join(folder, name), 'Trusted');
    const inspection = await inspect([folder], { keys });
    expect([inspection.verdict, tallyOf(inspection)]).toEqual(['verified', undefined]);
  });
});
