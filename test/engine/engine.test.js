import { appendFileSync, cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { ActaLog } from '../../scripts/mint/acta';
import { digestOf, keySet } from '../../scripts/mint/keys';
import { built } from '../support/inspect';
import { jsonLines, scratch } from '../support/scratch';
import { altered, keys, packOf, receiptsOf, receiptsWith, resultOf, signer } from '../support/story';
import { tarOf } from '../support/tar';
import { holdThreads } from './holdThreads';
import { startEngine } from './startEngine';

const file = (content, name = 'evidence.json') => scratch().save(name, content);
const receipts = receiptsOf(3);

describe('trust', () => {
  test('in a carried key is offered with its thumbprint, and reaches every window', async () => {
    const { folder } = scratch();
    const [one, other, path] = [startEngine(folder), startEngine(folder), file(packOf(receipts))];
    await Promise.all([one.open(path), other.open(path)]);
    await other.shows({ verdict: 'self-consistent', tone: 'warning' });
    const entries = await one.trust({ session: 1 });
    expect(entries).toMatchObject([{ label: signer.organization, fingerprint: expect.stringMatching(/^sha256:/) }]);
    await other.shows({ verdict: 'verified', tone: 'good' });
    expect(entries).toMatchObject(await other.call('listTrust', null));
    await other.call('removeTrust', { ids: [entries[0].id] });
    await one.shows({ verdict: 'self-consistent' });
  });

  test('in a gateway’s key covers every agent behind it', async () => {
    const [engine, log] = [startEngine(), new ActaLog(signer)];
    await engine.open(file(jsonLines(['one', 'two'].map((agent_id) => log.next({ agent_id })))));
    await engine.shows({ verdict: 'self-consistent' });
    await engine.trust({ session: 1 });
    await engine.shows({ verdict: 'verified' });
  });

  test('is not given by an offer alone', async () => {
    const engine = startEngine();
    await engine.call('offerTrust', { path: file(keys[0]), session: undefined });
    expect(await engine.call('listTrust', null)).toEqual([]);
  });
});

describe('a session', () => {
  test('follows a log as it grows, and when it vanishes', async () => {
    const [engine, path] = [startEngine(), file(jsonLines(receipts.slice(0, 2)))];
    await engine.trust({ path: file(keys[0]) });
    await engine.open(path);
    await engine.shows({ counts: [{ value: 'verified', count: 2 }] });
    const line = jsonLines([receipts[2]]);
    appendFileSync(path, line.slice(0, 300));
    await engine.shows({ verdict: 'unverifiable', headline: expect.stringContaining('cut short') });
    appendFileSync(path, line.slice(300));
    await engine.shows({ verdict: 'verified', counts: [{ count: 3 }] });
    rmSync(path);
    await engine.shows({ state: 'unreadable', headline: expect.stringContaining('does not exist') });
    expect(await engine.rows()).toEqual([]);
  });

  test('gives no verdict while it works or once cancelled, and can start again', async () => {
    const { folder } = scratch();
    cpSync(built(''), folder, { recursive: true });
    const release = holdThreads(folder);
    const engine = startEngine(scratch().folder, join(folder, 'engine.js'));
    await engine.open(file(packOf(receiptsOf(1000))));
    await engine.shows({ state: 'working', progress: { label: 'Verifying' } });
    const [rows] = await Promise.all([engine.rows(), engine.call('cancel', {})]);
    expect(rows.map(({ verdict }) => verdict)).toEqual(Array(100).fill(undefined));
    await engine.shows({ state: 'cancelled' });
    expect(engine.overviews.filter(({ verdict }) => verdict)).toEqual([]);
    release();
    await engine.call('verifyAgain', {});
    await engine.shows({ state: 'done', counts: [{ count: 1000 }] });
  });

  test('is not green while a response is missing', async () => {
    const engine = startEngine();
    await engine.trust({ path: file(keys[0]) });
    const path = file(receiptsWith(resultOf(1), resultOf(2)));
    await engine.open(path);
    await engine.shows({ tone: 'good' });
    await engine.call('change', { evidence: { inputs: [{ path }], responses: [{ path: file('1') }] } });
    await engine.shows({ verdict: 'incomplete', tone: 'warning' });
    expect((await engine.rows()).map(({ response }) => response)).toEqual(['matched', 'missing']);
  });

  test('finds the source of a failed check inside an archive', async () => {
    const engine = startEngine();
    const text = JSON.stringify([receipts[0], altered(receipts[1])], null, 2);
    await engine.open(
      file(
        await tarOf([
          ['log.json', text],
          ['keys', keys[0]],
        ]),
      ),
    );
    await engine.shows({ verdict: 'invalid' });
    const detail = await engine.call('detail', { row: (await engine.rows())[1].id });
    const source = await engine.call('source', { place: detail.receipts[0].checks[0].place });
    expect(source.text.split('\n')[source.range.start.line]).toContain(receipts[1].signature.sig);
  });

  test('follows a file in a folder within the one that is open', async () => {
    const [engine, { folder, save }] = [startEngine(), scratch()];
    save('within/pack', packOf(receipts));
    await engine.open(folder);
    await engine.shows({ verdict: 'self-consistent' });
    save('within/pack', packOf(receipts.with(1, altered(receipts[1]))));
    await engine.shows({ verdict: 'invalid' });
  });

  test('follows a folder that is replaced', async () => {
    const [engine, { folder, save }] = [startEngine(), scratch()];
    save('open/pack', packOf(receipts.slice(0, 1)));
    await engine.open(join(folder, 'open'));
    await engine.shows({ counts: [{ count: 1 }] });
    rmSync(join(folder, 'open'), { recursive: true });
    save('open/pack', packOf(receipts));
    await engine.shows({ counts: [{ count: 3 }] });
    // The polls that notice the old folder go and the new one come could each find an edit. Only a new watcher finds a third.
    for (const verdict of ['invalid', 'self-consistent', 'invalid']) {
      save('open/pack', packOf(verdict === 'invalid' ? receipts.with(1, altered(receipts[1])) : receipts));
      await engine.shows({ verdict });
    }
  });

  test.each(['jwks.json', 'keys/jwks.json'])('takes up a revocation saved beside its file as %s', async (name) => {
    const [engine, { save }] = [startEngine(), scratch()];
    await engine.trust({ path: file(keys[0]) });
    await engine.open(save('log', jsonLines(receipts)));
    await engine.shows({ verdict: 'verified' });
    save(name, keySet(signer.jwk({ status: 'compromised' })));
    await engine.shows({ verdict: 'unverifiable' });
  });

  test('explains a selected error', async () => {
    const engine = startEngine();
    await engine.call('open', { evidence: { inputs: [], pasted: 'ERROR shield: tool call blocked: reflex fired' } });
    await engine.shows({ verdict: 'unsigned', denials: 1 });
  });
});

describe('a response', () => {
  const log = receiptsWith(resultOf({ n: 1 }), resultOf({ n: 2 }));

  const match = (engine, response, against) => engine.call('match', { response, against, limit: 20 });

  test('is found by digest among files of any name, in archives, and in whatever form it was hashed', async () => {
    const [engine, path] = [startEngine(), file(packOf(log), 'notes.txt')];
    const archive = file(gzipSync(jsonLines(log)), 'old.gz');
    const damaged = file(gzipSync('[1]').subarray(0, 12), 'cut.gz');
    const paths = [file(packOf(receipts)), file(`checksum ${digestOf({ n: 2 })}`), path, archive, damaged];
    const search = (text) => engine.call('search', { response: { name: 'selection', text }, sessions: [], paths });
    for (const text of ['{ "n": 2 }', 'data: {"n":2}', 'log: {"n":2}'.padEnd(100_000)])
      expect(await search(text)).toEqual({ sessions: [], paths: [path, archive], unsearched: [damaged] });
    expect(await search('{ "n": 3 }')).toMatchObject({ paths: [] });
  });

  test('that belongs to another row says which, and is not said to be redacted', async () => {
    const [engine, redacted] = [startEngine(), { to: '[EMAIL_1]' }];
    await engine.open(file(receiptsWith(resultOf({ n: 1 }), resultOf(redacted))));
    await engine.shows({ state: 'done' });
    const against = { sessions: [1], row: (await engine.rows())[0].id };
    expect(await match(engine, { path: file(redacted) }, against)).toMatchObject({
      result: 'mismatch',
      notes: [],
      receipts: { shown: [{ index: 0 }] },
      others: { shown: [{ index: 1 }] },
    });
    const { notes } = await match(engine, { path: file({ to: '[EMAIL_2]' }) }, against);
    expect(notes.at(-1)).toContain('[EMAIL_2]');
  });

  test('has one receipt in a pack that is open twice, and as many as are asked for', async () => {
    const [engine, path] = [startEngine(), file(packOf(receiptsWith(...Array(25).fill(resultOf({ n: 1 })))))];
    for (const session of [1, 2]) await engine.call('open', { session, evidence: { inputs: [{ path }] } });
    const { receipts } = await match(engine, { path: file({ n: 1 }) }, { sessions: [1, 2] });
    expect([receipts.count, receipts.shown.length]).toEqual([25, 20]);
  });

  test('that is itself a receipt is told from the receipt that binds it', async () => {
    const inputs = [file(log[0]), file(packOf(receiptsWith(resultOf(log[0]))))].map((path) => ({ path }));
    expect(await startEngine().call('findBound', { inputs })).toEqual([true, false]);
  });

  test('is told from receipts and collections by content', async () => {
    const inputs = [
      file(log[0]),
      file(jsonLines(log)),
      file(packOf(log)),
      file({ payload: { n: 1 } }),
      scratch().folder,
    ];
    const kinds = await startEngine().call('classify', { inputs: inputs.map((path) => ({ path })) });
    expect(kinds).toEqual(['receipts', 'receipts', 'receipts', 'other', 'collection']);
  });
});

describe('annotations', () => {
  test('lie on the exact member, in a receipt and in the pack around it', async () => {
    const pack = packOf(receipts);
    pack.receipts[1].agent_id = 'agt_é😀';
    const text = JSON.stringify(pack, null, 2).replaceAll('\n', '\r\n');
    const { problems, lenses } = await startEngine().call('annotate', { name: 'pack.json', text });
    const marked = problems.map(({ range: { start, end } }) =>
      text.split('\n')[start.line].slice(start.column, end.column),
    );
    expect(marked).toEqual(['"agent_id": "agt_é😀"', `"bundle_signature": "${pack.bundle_signature}"`]);
    expect(lenses.map(({ title }) => title.split(/\W+/)[0])).toEqual(['Invalid', 'Self', 'Invalid', 'Self']);
  });

  test.each(['{"signature":"of a function"}', '{"receipts":[{"total":3}]}', '{"signature":'])(
    'leave %s alone',
    async (text) => {
      expect(await startEngine().call('annotate', { name: 'other.json', text })).toBeUndefined();
    },
  );

  test('explain members, but not the user’s own', async () => {
    const [engine, text] = [startEngine(), '{"seq":1,"context":{"seq":2}}'];
    expect(await engine.call('explainMember', { text, offset: 3, formats: ['asqav'] })).toMatchObject({ title: 'seq' });
    expect(await engine.call('explainMember', { text, offset: 22, formats: ['asqav'] })).toBeUndefined();
  });
});
