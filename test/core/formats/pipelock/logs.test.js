import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { actaKeySet, ActaLog } from '../../../../scripts/mint/acta';
import { canonicalBytes } from '../../../../scripts/mint/encoding';
import { createSigner } from '../../../../scripts/mint/keys';
import { entryHash, goJson, pipelockKeyFile, PipelockLog, pipelockRun } from '../../../../scripts/mint/pipelock';
import { explainMember } from '../../../../src/core/editing/hovers';
import { summarise } from '../../../../src/core/report/summary';
import { writeReport } from '../../../../src/core/report/write';
import { detailOf } from '../../../../src/core/timeline/detail';
import { buildItems } from '../../../../src/core/timeline/items';
import { rowOf } from '../../../../src/core/timeline/rows';
import { inspect, problemsOf, verdictsOf } from '../../../support/inspect';
import { jsonLines, scratch } from '../../../support/scratch';

const [first, second, third, stranger] = ['first', 'second', 'third', 'stranger'].map((name) =>
  createSigner(`pipelock ${name}`, { algorithm: 'Ed25519' }),
);
const keys = [actaKeySet(first)];
const file = (entries) => ({ text: entries.map((entry) => `${goJson(entry)}\n`).join('') });
const check = (files, options) => inspect(files, { keys, ...options });
const verdictOf = async (files, options) => (await check(files, options)).verdict;
const allProblems = (inspection) => [inspection, ...inspection.entries].flatMap(problemsOf);
const endsOf = async (files) => (await check(files)).chains.map(({ isEndProved }) => isEndProved);

/** What anyone can do without a key: number and hash the entries afresh. */
function rehashed(entries, from = { seq: 0, hash: 'genesis' }) {
  let previous = from.hash;
  return entries.map((entry, at) => {
    const moved = { ...entry, seq: from.seq + at, prev_hash: previous };
    return { ...moved, hash: (previous = entryHash(moved)) };
  });
}

/** Entries 0 to 7: open, an unsigned decision, a blocked call and its twin, an allowed one and its twin, close, checkpoint. */
function smallRun(session) {
  const log = new PipelockLog(first, session);
  log.open();
  log.append('decision', { layer: 'ssrf', pattern: 'a <private> address', verdict: 'block' });
  log.next({ verdict: 'block', layer: 'ssrf', pattern: 'a <private> address' }, { note: 'é & <b>' });
  log.evidence({ verdict: 'block' });
  log.next();
  log.evidence();
  log.close();
  log.checkpoint();
  return log;
}

describe('a recorder log', () => {
  const { entries } = smallRun();

  test('verifies under the key file that Pipelock writes, and counts only its signed records', async () => {
    const path = scratch().save('key.pub', `\ufeff${pipelockKeyFile(first).replaceAll('\n', '\r\n')}`);
    const inspection = await inspect([file(entries)], { keys: [path] });
    expect(verdictsOf(inspection)).toEqual(Array(7).fill('verified'));
    expect(inspection.verdict).toBe('verified');
    expect(inspection.chains.map(({ length }) => length)).toEqual([4, 2]);
    expect(await verdictOf([file(entries)], { keys: [] })).toBe('self-consistent');
  });

  const sorted = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;
  test.each([
    ['indented', () => entries.map((entry) => JSON.stringify(entry, null, 2)).join('\r\n')],
    ['as an array, without Go’s escapes', () => JSON.stringify(entries, null, '\t')],
    ['in ASCII', () => file(entries).text.replace('é', '\\u00e9')],
    ['with sorted members', () => entries.map((entry) => JSON.stringify(entry, sorted)).join('\n')],
    ['with its integers as floats', () => file(entries).text.replace(/(?<=":\d+)(?=[,}])/g, '.0')],
    [
      'with its entries’ times in another zone',
      () => file(entries).text.replace(/("ts":"[\d-]+)T09(.*?)Z/g, '$1 11$2.000+02:00'),
    ],
    ['twice over', () => file([...entries, ...entries]).text],
  ])('verifies when it is saved %s', async (_, save) => {
    const inspection = await check([{ text: save() }]);
    expect([inspection.verdict, allProblems(inspection)]).toEqual(['verified', []]);
    const altered = await verdictOf([{ text: save().replace('made-up action', 'another action') }]);
    expect(altered).not.toBe('verified');
  });

  test('is not called changed where reordering may be all that happened', async () => {
    const log = new PipelockLog(first);
    log.next();
    log.append('capture', { zebra: 1, apple: 2 });
    expect(await verdictOf([log])).toBe('verified');
    expect(await verdictOf([{ text: JSON.stringify(log.entries, sorted) }])).toBe('unverifiable');
    expect(await verdictOf([{ text: log.text.replace('"apple":2', '"apple":3') }])).toBe('invalid');
  });

  test('shows a changed unsigned entry by its hash or, if that was recomputed, by the checkpoint', async () => {
    const changed = entries.with(1, { ...entries[1], summary: 'nothing happened' });
    const plain = await check([file(changed)]);
    expect([plain.verdict, problemsOf(plain)]).toEqual(['invalid', ['fail chain']]);
    expect(summarise(plain).headline).toMatch(/^Record 2 of file1.json: The log entry does not have the hash/);
    expect(verdictsOf(await check([file(rehashed(changed))]))).toEqual([...Array(6).fill('verified'), 'invalid']);
  });

  test('is never verified, and can still be shown, with any one value replaced', async () => {
    const { text } = file(entries);
    const others = ['"x"', '7', '{"kind":[]}', '[{}]', 'true', '-1e400'];
    const values = [...text.matchAll(/(?<=":)("[^"]*"|\d+|null)/g)];
    expect(values.length).toBeGreaterThan(200);
    for (const [at, { 0: value, index }] of values.entries()) {
      const changed = text.slice(0, index) + others[at % others.length] + text.slice(index + value.length);
      const inspection = await check([{ text: changed }]);
      expect(inspection.verdict, text.slice(index - 30, index + 30)).toMatch(/^(invalid|unverifiable)$/);
      for (const item of buildItems(inspection)) expect(detailOf(item, inspection).answer).toBeTruthy();
    }
  });

  test('has a hole where a line was removed, unless it is an excerpt', async () => {
    for (const at of [1, 2, 3, 4, 5]) {
      const cut = [file(entries.toSpliced(at, 1))];
      expect([at, await verdictOf(cut), await verdictOf(cut, { allowGaps: true })]).toEqual([
        at,
        'invalid',
        'verified',
      ]);
    }
    const swapped = entries.with(1, entries[2]).with(2, entries[1]);
    expect(await verdictOf([file(swapped)], { allowGaps: true })).toBe('invalid');
  });

  test('blames a broken line, and not the next', async () => {
    const lines = file(entries).text.split('\n');
    for (const at of [1, 2, 3]) {
      const inspection = await check([{ text: lines.with(at, lines[at].slice(0, 200)).join('\n') }]);
      expect([inspection.verdict, allProblems(inspection)]).toEqual(['unverifiable', ['unchecked json']]);
    }
  });

  test('cannot hide a receipt by renaming its entry, or a hole by renaming the session', async () => {
    const open = entries.slice(0, 6);
    expect(await verdictOf([file(rehashed(open.with(5, { ...open[5], type: 'decision' })))])).toBe('unverifiable');
    const rest = entries.slice(4, 7).map((entry) => ({ ...entry, session_id: 'another' }));
    const renamed = rehashed(rest, { seq: 9, hash: 'f'.repeat(64) });
    expect(await verdictOf([file([...entries.slice(0, 2), ...renamed])])).toBe('invalid');
    expect(await verdictOf([file([...entries.slice(0, 3), ...renamed])])).toBe('unverifiable');
  });

  test('cannot hide a hole by renaming a session that nothing signed', async () => {
    const log = new PipelockLog(first, 'proxy');
    for (let call = 0; call < 5; call++) log.next();
    const renamed = log.entries.slice(3).map((entry) => ({ ...entry, session_id: 'another' }));
    const inspection = await check([file(log.entries.slice(0, 2)), file(rehashed(renamed))]);
    expect([inspection.verdict, inspection.holes.map(({ missing }) => missing)]).toEqual(['incomplete', [1]]);
  });

  test('shows a hole before a restart by the session that both opens signed, whatever the entries call it', async () => {
    const log = new PipelockLog(first, 'proxy');
    for (const step of ['open', 'next', 'open', 'next']) log[step]();
    const [open, , ...rest] = log.entries;
    expect(await verdictOf([file([open]), file(rest.map(({ detail }) => detail))])).toBe('incomplete');
  });

  test('does not take the bare receipts of another run for its own sequel', async () => {
    const [short, long] = [4, 20].map((count) => {
      const log = new PipelockLog(first, `proxy.run.${count}`);
      log.open();
      while (log.entries.length < count) log.next();
      return log.entries.map(({ detail }) => detail);
    });
    expect(await verdictOf([file([...short, ...long.slice(10)])])).toBe('verified');
  });

  test('joins rolled-over files in any order, and misses one that is absent', async () => {
    const [a, b, c] = [entries.slice(0, 2), entries.slice(2, 4), entries.slice(4)].map(file);
    expect(await endsOf([c, a, b])).toEqual([true, true]);
    expect(await verdictOf([c, a, b, file(entries)])).toBe('verified');
    expect(await verdictOf([c, a])).toBe('incomplete');
    const rewritten = file(rehashed([entries[0], { ...entries[1], summary: 'nothing happened' }]));
    expect(await verdictOf([rewritten, b, c])).toBe('invalid');
  });

  test('keeps apart two logs of one key and one name, and other formats beside them', async () => {
    const logs = ['a', 'b'].map((actor) => {
      const log = new PipelockLog(first, 'proxy');
      for (const call of [1, 2]) {
        log.next({ actor });
        log.evidence({ target: `${actor}${call}` });
      }
      log.checkpoint();
      return log;
    });
    const inspection = await check([...logs, new ActaLog(first).next()]);
    expect([inspection.verdict, inspection.chains.length]).toEqual(['verified', 5]);
    expect(await verdictOf([{ text: logs[0].text + logs[1].text }])).toBe('verified');
    const spliced = rehashed(logs.flatMap((log) => log.entries.slice(0, 4)));
    expect(await verdictOf([file(spliced)])).toBe('invalid');
  });

  test('is unsigned without a receipt, and unverifiable with an entry of an unknown kind or version', async () => {
    const log = new PipelockLog(first);
    log.append('decision', { verdict: 'block' });
    expect(await verdictOf([log])).toBe('unsigned');
    log.next();
    expect(await verdictOf([file([log.entries[0], { ...log.entries[1], v: 4 }])])).toBe('unverifiable');
    log.append('recovery_seal', {});
    expect(await verdictOf([log])).toBe('unverifiable');
  });

  test('is not broken by that of another installation with the same session name', async () => {
    const [ours, theirs] = [first, stranger].map((signer) => {
      const log = new PipelockLog(signer, 'proxy');
      return Array.from({ length: 6 }, () => log.next({ actor: signer.kid }));
    });
    const verdictIn = (...files) => verdictOf(files.map(file), { keys: [...keys, actaKeySet(stranger)] });
    const merged = ours.flatMap((entry, at) => [entry, theirs[at]]);
    expect(await verdictIn(ours.slice(0, 3), theirs.slice(3))).toBe('verified');
    expect(await verdictIn([...ours, ...theirs.slice(3)])).toBe('verified');
    expect(await verdictIn(merged)).toBe('verified');
    expect(await verdictIn(merged.toSpliced(4, 1))).toBe('invalid');
  });

  test('that nobody signed does not pass beside one that is signed', async () => {
    const unsigned = new PipelockLog(first, 'proxy');
    unsigned.append('decision', { verdict: 'block' });
    expect(allProblems(await check([file(entries), file(unsigned.entries)]))).toEqual(['unchecked signature']);
  });

  test('does not take another format’s signed text for a checkpoint', async () => {
    const { payload, signature } = new ActaLog(first).next({ decision: 'deny' });
    const forged = {
      ...entries[7],
      detail: { signature: signature.sig },
      prev_hash: String(Buffer.from(canonicalBytes(payload))),
    };
    expect(allProblems(await check([file([{ ...forged, hash: entryHash(forged) }])]))).toEqual(['unchecked structure']);
  });

  test('checks a transcript root against the last action receipt', async () => {
    const log = new PipelockLog(first);
    log.next();
    log.append('transcript_root', { root_hash: log.runLink().predecessor_tail_hash });
    expect(await verdictOf([log])).toBe('verified');
    log.append('transcript_root', { root_hash: '0'.repeat(64) });
    expect(await verdictOf([log])).toBe('invalid');
  });
});

describe('the end of a log', () => {
  test('is proved by the close of a run, and for v2 by a checkpoint after that', async () => {
    const { entries } = smallRun();
    expect(await endsOf([file(entries)])).toEqual([true, true]);
    expect(summarise(await check([file(entries)])).limits.join()).not.toMatch(/later receipts/);
    expect(await endsOf([file(entries.slice(0, 7))])).toEqual([true, false]);
    expect(await endsOf([file(entries.slice(0, 6))])).toEqual([false, false]);
  });

  test('is not proved by a close in a log that runs share, or by a checkpoint in mid-run', async () => {
    expect(await endsOf([smallRun('proxy')])).toEqual([false, false]);
    const log = new PipelockLog(first);
    log.open();
    log.evidence();
    log.checkpoint();
    expect(await endsOf([log])).toEqual([false, false]);
  });

  test('cannot be cut away from under its last checkpoint, even in an excerpt', async () => {
    const { entries } = smallRun();
    for (const files of [[entries.toSpliced(6, 1)], [entries.slice(0, 2), entries.slice(7)]])
      expect(allProblems(await check(files.map(file), { allowGaps: true }))).toEqual(['fail chain_end']);
    const nameless = { keys: [actaKeySet(first, { kid: undefined })] };
    expect(await verdictOf([file(entries.slice(7))], nameless)).toBe('incomplete');
    expect(await verdictOf([file(entries.slice(7))], { ...nameless, allowGaps: true })).toBe('verified');
    expect(await verdictOf([file(entries.slice(0, 7)), file(entries.slice(7))])).toBe('verified');
  });

  test('is missed where a run link names a run that is absent, unless that is the oldest', async () => {
    const [oldest, middle, newest] = [1, 2, 3].map((run) => smallRun(`proxy.run.${run}`));
    const verdictWith = (runs, options) =>
      verdictOf([...runs.map(({ entries }) => file(entries)), oldest.runLink(), middle.runLink()], options);
    expect(await verdictWith([oldest, middle, newest])).toBe('verified');
    expect(await verdictWith([oldest, newest])).toBe('incomplete');
    expect(await verdictWith([oldest, newest], { allowGaps: true })).toBe('verified');
    const later = new PipelockLog(first, 'proxy.run.4');
    later.open();
    later.next({ timestamp: '2026-11-04T09:00:00Z' });
    expect(await verdictWith([later])).toBe('verified');
  });

  test('is pinned by a run link, which a cut, a longer or a renamed log contradicts', async () => {
    const log = new PipelockLog(first);
    log.open();
    log.next();
    log.next();
    const [link, strangers] = [log.runLink(), log.runLink(stranger)];
    const cut = log.entries.slice(0, 2);
    expect(await endsOf([log, link])).toEqual([true]);
    expect(await endsOf([log, strangers])).toEqual([false]);
    expect(await verdictOf([link])).toBe('verified');
    expect(allProblems(await check([file(cut), link], { allowGaps: true }))).toEqual(['fail chain_end']);
    expect(await verdictOf([file(rehashed(cut.map((entry) => ({ ...entry, session_id: 'x' })))), link])).toBe(
      'invalid',
    );
    expect(await verdictOf([file(cut), strangers])).toBe('unverifiable');
    log.next();
    expect(await verdictOf([log, link])).toBe('invalid');
  });
});

describe('sessions and keys', () => {
  function rotated(overrides) {
    const log = new PipelockLog(first);
    log.open();
    log.next();
    const endorsements = [second, third].map((successor, at) => {
      const endorsement = log.rotate(successor, at === 0 ? overrides : undefined);
      log.open();
      log.next();
      log.evidence();
      log.checkpoint();
      return endorsement;
    });
    return { log, endorsements };
  }

  test('trust passes through each endorsement in turn, and no further', async () => {
    const { log, endorsements } = rotated();
    const whole = await check([...endorsements.toReversed(), log]);
    expect(whole.verdict).toBe('verified');
    expect(summarise(whole).limits.join()).not.toMatch(/not supplied/);
    const trusted = async (files) => verdictsOf(await check(files)).filter((verdict) => verdict === 'verified').length;
    expect([
      await trusted([log]),
      await trusted([log, endorsements[0]]),
      await trusted([log, endorsements[1]]),
    ]).toEqual([2, 7, 2]);
    expect(await verdictOf([log, ...endorsements, pipelockRun(second, 4)])).toBe('self-consistent');
    const revoked = [actaKeySet(first, { status: 'revoked', revocation_reason: 'compromised' })];
    expect(verdictsOf(await check([log, ...endorsements], { keys: revoked }))).not.toContain('verified');
  });

  test.each([{ session_id: 'another' }, { prior_final_seq: 0 }, { new_signer_key: 'a'.repeat(64) }])(
    'an endorsement with %j passes on no trust',
    async (overrides) => {
      const { log, endorsements } = rotated(overrides);
      expect(await verdictOf([log, ...endorsements])).toBe('self-consistent');
    },
  );

  test('a hole just before a change of key is found, whatever the entries call their session', async () => {
    const log = new PipelockLog(first, 'proxy');
    log.open();
    log.next({ verdict: 'block' });
    const endorsement = log.rotate(second);
    const renamed = rehashed(
      [log.open(), log.next()].map((entry) => ({ ...entry, session_id: 'another' })),
      { seq: 2, hash: log.entries[1].hash },
    );
    expect(await verdictOf([file(log.entries.slice(0, 1)), file(renamed), endorsement])).toBe('incomplete');
  });

  test('a hole just before a change of key is found', async () => {
    const { entries } = rotated().log;
    const all = { keys: [first, second, third].map((signer) => actaKeySet(signer)) };
    const receipts = entries.filter(({ type }) => type === 'action_receipt').map(({ detail }) => detail);
    expect(await verdictOf([file(receipts)], all)).toBe('verified');
    expect(await verdictOf([file(receipts.toSpliced(1, 1))], all)).toBe('invalid');
    expect(await verdictOf([file(receipts.toSpliced(1, 1))], { ...all, allowGaps: true })).toBe('verified');
    expect(await verdictOf([file(entries.slice(0, 1)), file(entries.slice(2))], all)).toBe('incomplete');
  });

  test.each([
    ['a change of key without a transition', 'fail rotation', (log) => [(log.signer = second), log.next()]],
    ['a receipt of a run that never opened', 'fail session', (log) => log.next({ run_nonce: 'other' })],
    ['a close of another open', 'fail session', (log) => log.close({ open_nonce: 'other' })],
    ['a close with the wrong count', 'fail session', (log) => log.close({ receipt_count: 9 })],
    ['a counter that skips', 'fail seq', (log) => log.next({ chain_seq: 5 })],
  ])('%s is invalid', async (_, problem, act) => {
    const log = new PipelockLog(first);
    log.open();
    act(log);
    expect(allProblems(await check([log]))).toEqual([problem]);
  });

  test('runs without opens, as releases 2.7 to 3.0 wrote them, verify', async () => {
    const log = new PipelockLog(first);
    log.next({ run_nonce: 'old' });
    log.open();
    log.next();
    expect(await verdictOf([log])).toBe('verified');
  });
});

describe('one receipt', () => {
  const v1 = (overrides) => new PipelockLog(first).next(overrides).detail;
  const v2 = (payload, overrides) => new PipelockLog(first).evidence(payload, overrides).detail;
  const sealed = (changes) => ({ ...v2(), signature: { ...v2().signature, ...changes } });

  test.each([
    ['a member beside the action record', { ...v1(), approved: true }, 'unverifiable'],
    ['a nested member that Pipelock lacks', v1({ redaction: { constructor: 1 } }), 'unverifiable'],
    ['another version', { ...v1(), version: 2 }, 'unverifiable'],
    ['a repeated member', { text: goJson(v1()).replace('"actor"', '"verdict":"block","actor"') }, 'unverifiable'],
    ['a signature without its prefix', { ...v1(), signature: v1().signature.slice(8) }, 'invalid'],
    ['another key beside it', { ...v1(), signer_key: Buffer.from(second.publicKey).toString('hex') }, 'invalid'],
    ['a first link that is not genesis', v1({ chain_prev_hash: 'a'.repeat(64) }), 'invalid'],
    ['v2 text that was saved decomposed', { text: goJson(v2({ target: 'café' })).normalize('NFD') }, 'verified'],
    ['v2 names that normalize alike', v2({ é: 1, 'e\u0301': 2 }), 'unverifiable'],
    ['a v2 fraction', v2({ score: 0.5 }), 'unverifiable'],
    ['an unknown critical member', v2({}, { crit: ['novelty'] }), 'unverifiable'],
    ['an unknown canonical form', v2({}, { canonicalization: { jcs_profile: 'other' } }), 'unverifiable'],
    ['another algorithm', sealed({ algorithm: 'es256' }), 'unverifiable'],
    ['the wrong key purpose', sealed({ key_purpose: 'contract-activation-signing' }), 'invalid'],
    ['an empty v2 signature', sealed({ signature: '' }), 'unsigned'],
  ])('with %s', async (_, receipt, verdict) => expect(await verdictOf([receipt])).toBe(verdict));

  test('of version 3 is named, and unverifiable', async () => {
    const signatures = [{ keyid: '', sig: Buffer.alloc(64).toString('base64') }];
    const inspection = await check([
      { payloadType: 'application/vnd.pipelock.receipt.v3+json', payload: 'e30=', signatures },
    ]);
    expect(inspection.verdict).toBe('unverifiable');
    expect(summarise(inspection).headline).toMatch(/Pipelock receipt of version 3/);
  });

  test('has hovers, but not for the names in its ext', () => {
    const text = goJson({ ...v1({ layer: 'dlp' }), ext: { target: 1 } });
    expect(explainMember(text, text.indexOf('layer'), ['pipelock']).text).toMatch(/layer that decided/);
    expect(explainMember(text, text.lastIndexOf('target'), ['pipelock'])).toBeUndefined();
  });
});

describe('an audit packet', () => {
  async function packetWith({ evidence = 'evidence.jsonl', ...verifier }) {
    const { folder, save } = scratch();
    save('packet/evidence.jsonl', smallRun().text);
    save('evidence.jsonl', smallRun().text);
    const summary = { receipt_count: 4, totals: { allow: 3, block: 1 } };
    save('packet/packet.json', {
      schema_version: 'pipelock.audit_packet.v0',
      summary,
      verifier,
      artifacts: { evidence },
    });
    return allProblems(await check([folder]));
  }

  test('has its totals recomputed from the evidence in its own folder', async () => {
    expect(await packetWith({ final_seq: 3, verdict: 'invalid' })).toEqual([]);
    expect(await packetWith({ final_seq: 2 })).toEqual(['fail pack_contents']);
    expect(await packetWith({ root_hash: 'a'.repeat(64) })).toEqual(['fail pack_contents']);
    expect(await packetWith({ evidence: '../evidence.jsonl' })).toEqual(['unchecked pack_contents']);
  });
});

describe('the timeline', () => {
  async function callsIn(input) {
    const inspection = await check([input]);
    const calls = buildItems(inspection).filter(({ kind }) => kind === 'call');
    return calls.map((item) => ({
      ...rowOf(item),
      receipts: item.entries.length,
      answer: detailOf(item, inspection).answer,
    }));
  }

  test('has one row for each call, with what blocked it and its redactions', async () => {
    const log = new PipelockLog(first);
    const call = (verdict, action) => [log.next({ verdict, ...action }), log.evidence({ verdict })];
    const redaction = { total_redactions: 3, by_class: { api_key: 1, email: 2 } };
    log.open();
    call('block', { layer: 'core_dlp', pattern: 'AWS \u202eID' });
    call('allow', { action_id: 'a', decision_phase: 'intent', redaction });
    call('allow', { action_id: 'a', decision_phase: 'outcome', pattern: 'status=200' });
    call('allow', { action_id: 'b', decision_phase: 'intent' });
    call('block', { action_id: 'b', decision_phase: 'outcome', layer: 'response_scan' });
    call('defer', { defer_id: 'd' });
    call('block', { decision_phase: 'resolution', defer_id: 'd', layer: 'hitl' });
    const target = 'https://example.com/?key=[redacted-value]';
    log.next({ verdict: 'warn', target });
    log.evidence({ verdict: 'warn', target });
    log.evidence({ target: 'https://example.com/[redacted-value]', verdict: 'block', rule_id: 'aws' });
    expect(await callsIn(log)).toMatchObject([
      {
        title: 'GET https://api.example.com/reports',
        glimpse: '"?year=2026&page=1"',
        agent: 'research-agent',
        outcome: 'denied',
        reason: 'core_dlp: AWS \\u202EID',
        receipts: 2,
        answer: expect.stringMatching(/^Pipelock blocked GET .* at “core_dlp”: “AWS \\u202EID”\.$/),
      },
      { outcome: 'ran', receipts: 4, marks: { redactions: 3 }, duration: 2000 },
      { outcome: 'denied', reason: 'response_scan', receipts: 4, answer: expect.stringContaining('response_scan') },
      { outcome: 'denied', reason: 'hitl', receipts: 4, answer: expect.stringContaining('hitl') },
      { outcome: 'allowed', flag: 'with a warning', receipts: 2, marks: { redactions: 1 } },
      { outcome: 'denied', reason: 'scanner: aws', receipts: 1, marks: { redactions: 1 } },
    ]);
  });

  test('keeps a URL’s login and query out of the work papers, and in the explanation', async () => {
    const log = new PipelockLog(first);
    const target = 'https://me:SECRET@example.com/a@b?token=SECRET#SECRET';
    const receipts = [log.next({ target, verdict: 'block' }), log.evidence({ target, verdict: 'warn' })];
    const inspection = await check([{ text: jsonLines(receipts.map(({ detail }) => detail)) }]);
    for (const name of ['report.html', 'report.json', 'report.csv']) {
      const path = join(scratch().folder, name);
      await writeReport(inspection, path, 'Trusted');
      expect(readFileSync(path, 'utf8')).toContain('https://example.com/a@b');
      expect(readFileSync(path, 'utf8')).not.toContain('SECRET');
    }
    expect(detailOf(buildItems(inspection)[0], inspection).answer).toContain(target);
  });

  test('gives a row the verdict of its worst receipt, and does not take a much later call for a twin', async () => {
    const log = new PipelockLog(first);
    const receipts = [log.next(), log.evidence(), log.next(), log.evidence({}, { timestamp: '2026-11-03T10:00:00Z' })];
    const text = jsonLines(receipts.map(({ detail }) => detail)).replace('event-1', 'event-9');
    expect((await callsIn({ text })).map(({ verdict, receipts }) => `${verdict} ${receipts}`)).toEqual([
      'invalid 2',
      'verified 1',
      'verified 1',
    ]);
  });
});
