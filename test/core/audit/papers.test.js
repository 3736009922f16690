import { createHash } from 'node:crypto';
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { ActaLog, actaKeySet } from '../../../scripts/mint/acta';
import { commitmentOf } from '../../../scripts/mint/asqav';
import { createSigner } from '../../../scripts/mint/keys';
import { mintQuarter } from '../../../scripts/mint/quarter';
import { createAuthority } from '../../../scripts/mint/timestamps';
import { csvOf } from '../../../src/core/audit/csv';
import { readTrustFile } from '../../../src/core/intake/trustFiles';
import { writeExcerpt, writeReport } from '../../../src/core/report/write';
import { formatTimeIn, fromWallTime, ticksBetween } from '../../../src/core/zones';
import { inspect } from '../../support/inspect';
import { jsonLines, scratch } from '../../support/scratch';
import { altered, keys, receiptsOf, receiptsWith } from '../../support/story';
import { audit, parseCsv } from './support';

const bundled = (name = '') => fileURLToPath(new URL(`../../../media/sample/${name}`, import.meta.url));
const sha256 = (data) => createHash('sha256').update(data).digest('hex');
const csvText = ({ items, inspection }, zone) => [...csvOf(items, inspection, zone)].join('');
const { packs, keys: directory } = mintQuarter();
const quarter = await audit(Object.values(packs), { keys: [directory] });
const sample = await audit([bundled()], { keys: [bundled('keys.jwks.json')] });

async function reportOf(inspection, name = 'report.html') {
  const path = join(scratch().folder, name);
  await writeReport(inspection, path, 'Trusted');
  return readFileSync(path, 'utf8');
}

describe('the CSV', () => {
  test('has a row for each call, with what its receipt says', () => {
    const rows = parseCsv(csvText(quarter, 'Asia/Kolkata'));
    const { payload } = packs.july.receipts.find((entry) => entry.payload.approver_id);
    expect(rows).toHaveLength(quarter.rows({ where: { kind: 'call' } }).length);
    expect(rows.find(({ approver }) => approver)).toEqual({
      id: expect.stringMatching(/^r[0-9a-f]+$/),
      time: '2026-07-02T00:00:00+05:30',
      proven_time: '',
      agent: payload.agent_id,
      tool: payload.tool_name,
      outcome: 'allowed',
      basis: 'signed',
      reason: '',
      rule: '',
      approver: payload.approver_id,
      policy: payload.policy_digest,
      counter: String(payload.seq),
      verdict: 'verified',
      response_file: '',
      source_file: 'file1.json',
    });
  });

  test('names response files, and quotes no argument and nothing that a tool returned', async () => {
    const text = csvText(sample);
    expect(parseCsv(text).map((row) => row.response_file)).toContain('responses/invoice.json');
    expect(parseCsv(text).filter(({ rule }) => /\.cedar:\d+$/.test(rule)).length).toBeGreaterThan(0);
    for (const { activity } of sample.items) {
      for (const content of [activity?.arguments, activity?.result])
        if (content?.length > 8) expect(text).not.toContain(content);
    }
    const failing = receiptsWith({ action_type: 'tool:error', context: { tool: 'fetch', error: 'RESPONSE' } });
    const failed = await audit([failing], { keys });
    expect(failed.items[0].reason).toContain('RESPONSE');
    expect(csvText(failed)).not.toContain('RESPONSE');
  });

  test('opens in a spreadsheet without a formula, wherever that splits its cells', async () => {
    const hostile = ['=1+1', '+1', '-1', '@SUM(A1)', ' =1', '\t=1', '\r=1', '＝1', 'a;=1', 'a",=1', 'é\n=1', 'a;"=1'];
    const text = csvText(
      await audit(
        [receiptsWith(...hostile.map((value) => ({ tool_name: value, reason: value, approver_id: value })))],
        { keys },
      ),
    );
    const rows = parseCsv(text);
    expect(text).toMatch(/^\ufeffid,time,/);
    expect(text.split('\r\n')).toHaveLength(hostile.length + 2);
    expect(rows.map(({ tool }) => tool).slice(9, 11)).toEqual(['a",=1', 'é\\n=1']);
    for (const cell of [...rows.flatMap(Object.values), ...text.split(';')])
      expect(cell).not.toMatch(/^[\s"]*[=＝+\-@]/);
  });
});

test('a sample is the calls with the lowest hashes, whatever the order of the files', async () => {
  const query = { deniedOnly: true, sample: { size: 7, seed: 'audit 2026' } };
  const idsIn = ({ rows }, query) => rows(query).map(({ id }) => id);
  const rank = (id) => sha256(`audit 2026:${id}`);
  const population = idsIn(quarter, { deniedOnly: true });
  const lowest = population.toSorted((a, b) => (rank(a) < rank(b) ? -1 : 1)).slice(0, 7);
  expect(idsIn(quarter, query)).toEqual(population.filter((id) => lowest.includes(id)));
  expect(idsIn(await audit(Object.values(packs).reverse(), { keys: [directory] }), query)).toEqual(
    idsIn(quarter, query),
  );
  expect(idsIn(quarter, { ...query, sample: { size: 7, seed: 'other' } })).not.toEqual(idsIn(quarter, query));
  expect(idsIn(quarter, { ...query, sample: { size: 9999, seed: 'other' } })).toEqual(population);
});

describe('an excerpt', () => {
  const gateway = createSigner('gateway', { algorithm: 'Ed25519' });
  const log = new ActaLog(gateway);
  const lines = ['allow', 'deny', 'allow', 'deny', 'allow'].map((decision) => log.next({ decision }));

  test.each([
    ['packs', 'excerpt.jsonl', Object.values(packs).map((pack) => JSON.stringify(pack, null, 3)), directory],
    ['packs', 'excerpt.json', Object.values(packs).map((pack) => JSON.stringify(pack, null, '\t')), directory],
    ['a log', 'excerpt.jsonl', [jsonLines(lines).replaceAll('":', '" : ')], actaKeySet(gateway)],
  ])('of %s, as %s, holds the original bytes and verifies with gaps allowed', async (_, name, texts, keyFile) => {
    const { rows, inspection } = await audit(
      texts.map((text) => ({ text })),
      { keys: [keyFile] },
    );
    const [denied, path] = [rows({ deniedOnly: true }), join(scratch().folder, name)];
    expect(await writeExcerpt(inspection, denied, path)).toContain(`${denied.length} receipts`);
    const elsewhere = await inspect([path], { keys: [keyFile], allowGaps: true });
    expect([elsewhere.verdict, elsewhere.entries.map(({ id }) => id)]).toEqual([
      'verified',
      denied.map(({ id }) => id),
    ]);
    for (const { start, end } of elsewhere.entries)
      expect(texts.join()).toContain(readFileSync(path).toString('utf8', start, end));
    expect((await inspect([path], { keys: [keyFile] })).verdict).not.toBe('verified');
  });

  test('says so where it verifies by itself, though the evidence that it is from is invalid', async () => {
    const [first, second, third] = receiptsOf(3);
    const told = async (receipts) => {
      const { rows, inspection } = await audit([receipts], { keys });
      return writeExcerpt(inspection, rows({}).slice(-1), join(scratch().folder, 'excerpt.jsonl'));
    };
    expect(await told([first, third])).toContain('is invalid, and the excerpt does not show that');
    expect(await told([first, second, third])).not.toContain('invalid');
    expect(await told([first, second, altered(third)])).not.toContain('does not show');
  });

  test('holds a receipt without what was wrapped around it', async () => {
    const [inObject, inString] = receiptsOf(2);
    const wrappers = [inObject, JSON.stringify(inString)].map((receipt) => ({ result: 'RESPONSE', receipt }));
    const { items, inspection } = await audit([{ text: jsonLines(wrappers) }], { keys });
    const path = join(scratch().folder, 'excerpt.jsonl');
    await writeExcerpt(inspection, items, path);
    expect(readFileSync(path, 'utf8')).toBe(jsonLines([inObject, inString]));
  });

  test('replaces no file, and is refused once the receipts have changed or where there are none', async () => {
    const { folder, save } = scratch();
    const path = save('log.jsonl', jsonLines(lines));
    const { items, inspection } = await audit([path]);
    await expect(writeExcerpt(inspection, items, path)).rejects.toThrow('a file is there already');
    writeFileSync(path, jsonLines(lines).replace('deny', 'DENY'));
    await expect(writeExcerpt(inspection, items, join(folder, 'new.jsonl'))).rejects.toThrow('has changed');
    await expect(
      writeExcerpt(sample.inspection, sample.rows({ verdict: 'unsigned' }), join(folder, 'new.jsonl')),
    ).rejects.toThrow('no signed');
    expect(readdirSync(folder)).toEqual(['log.jsonl']);
  });
});

describe('a report', () => {
  test('of the sample agrees with the screen, calls the run unsigned and holds no absolute path', async () => {
    const [html, json] = [await reportOf(sample.inspection), await reportOf(sample.inspection, 'report.json')];
    const text = html.replace(/<[^>]*>/g, '');
    expect(text).toContain(`${sample.rows({ deniedOnly: true }).length} denials among`);
    expect(text).toMatch(/run-detail\.jsonUnsigned/);
    expect(html + json).not.toContain(bundled().slice(0, -1));
    expect(JSON.parse(json).outcomes).toMatchObject({
      signed: { denied: sample.rows({ outcome: 'denied', verdict: 'verified' }).length },
      unsigned: { blocked: expect.any(Number) },
    });
  });

  test('says a finding once, with exceptions before the figures and notes after them', async () => {
    const receipts = receiptsOf(60);
    const files = [
      [...receipts.slice(0, 30), ...receipts.slice(30).map((receipt) => altered(receipt))],
      receipts.slice(0, 30),
    ];
    const html = await reportOf(await inspect(files, { keys }));
    expect(html.match(/is a copy of/g)).toHaveLength(1);
    expect(html.match(/Receipts 31–60 of file1\.json/g).length).toBeLessThan(4);
    const order = ['Who signed?', '>Exceptions<', '>Signed calls<', 'is a copy of'].map((words) => html.indexOf(words));
    expect(order).toEqual(order.filter((at) => at > 0).sort((a, b) => a - b));
  });

  test('keeps text from the evidence as text, in its tables, its picture and their attributes', async () => {
    const hostile = (name) => `"><img id=${name}>\u202e`;
    const names = ['tool_name', 'reason', 'approver_id', 'policy_digest'];
    const members = (turn) => Object.fromEntries(names.map((name) => [name, hostile(name + turn)]));
    const gateway = createSigner('gateway', { algorithm: 'Ed25519' });
    const log = new ActaLog(gateway);
    const lines = [1, 2].map((turn) => log.next({ ...members(turn), agent_id: hostile('agent'), decision: 'deny' }));
    const html = await reportOf(await inspect([{ text: jsonLines(lines) }]));
    expect(html).not.toMatch(/<img|\u202e/);
    for (const name of [...names, 'agent']) expect(html).toContain(`&#34;&#62;&#60;img id=${name}`);
  });

  test('names only the authority that proved a time', async () => {
    const [used, idle] = ['Used Authority', 'Idle Authority'].map((name) => createAuthority(name));
    const [receipt] = receiptsOf(1);
    const value = used.stamp(commitmentOf(receipt), new Date(Date.parse(receipt.payload.issued_at) + 1000));
    const authorities = [idle, used].flatMap(({ pem }) => readTrustFile(scratch().save('tsa.pem', pem), 'authorities'));
    const html = await reportOf(
      await inspect([{ ...receipt, anchors: [{ type: 'rfc3161', value }] }], { keys, authorities }),
    );
    expect([html.includes('Used Authority'), html.includes('Idle Authority')]).toEqual([true, false]);
  });

  test('of a log that has grown covers the bytes that were verified, and there is none of a rewritten log', async () => {
    const receipts = receiptsOf(3);
    const verified = jsonLines(receipts.slice(0, 2));
    const path = scratch().save('log.jsonl', verified);
    const inspection = await inspect([path], { keys });
    appendFileSync(path, jsonLines(receipts.slice(2)));
    const { inputs } = JSON.parse(await reportOf(inspection, 'report.json'));
    expect(inputs).toMatchObject([
      { bytes: verified.length, sha256: sha256(verified), holds: expect.stringContaining('grown') },
    ]);
    writeFileSync(path, jsonLines(receipts).replace('allow', 'ALLOW'));
    await expect(reportOf(inspection)).rejects.toThrow('has changed');
  });
});

test('local times follow a change of the clocks', () => {
  const [summer, winter] = ['2026-10-25T00:30:00Z', '2026-10-25T01:30:00Z'].map(Date.parse);
  expect([summer, winter].map((time) => formatTimeIn(time, 'Europe/Paris'))).toEqual([
    '2026-10-25T02:30:00+02:00',
    '2026-10-25T02:30:00+01:00',
  ]);
  expect(formatTimeIn(summer, 'America/St_Johns')).toBe('2026-10-24T22:00:00-02:30');
  expect(fromWallTime(Date.parse('2026-10-25T01:30:00Z'), 'Europe/Paris')).toBe(Date.parse('2026-10-24T23:30:00Z'));
  const ticks = ticksBetween(summer - 3 * 86_400_000, winter + 2 * 86_400_000, 'Europe/Paris');
  expect(ticks.map(({ time }) => formatTimeIn(time, 'Europe/Paris').slice(0, 19))).toEqual(
    ticks.map(({ label }) => `${label}T00:00:00`),
  );
  expect(ticks).toHaveLength(5);
});
