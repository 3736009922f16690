// One open log of the largest size: it grows, is queried, and is then tampered with.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '../../../scripts/support/temporary.mjs';
import { interleave, repeat, timed } from '../support/sampling.mjs';
import { atMost, count } from '../support/table.mjs';
import { assertAll, PAGE, withEngine } from './driver.mjs';
import { growingLog } from './growingLog.mjs';

export async function measureLargeLog({ dist, inputs, sizes, table, runs }) {
  const input = await inputs.get('receipts', sizes.large);
  const path = join(temporaryFolder(), 'growing.receipts.jsonl');
  const log = growingLog(input.log, path, runs);
  const subject = `Engine, log of ${count(input.size)}`;

  await withEngine(dist, async (engine) => {
    await engine.trust(input.keys);
    let length = input.size - runs;
    const { session, done } = engine.open({ inputs: [{ path }] });
    const firstDenial = () => engine.pageWhen(session, { query: { deniedOnly: true } }, ({ total }) => total > 0);
    const [opening, filtered] = await Promise.all([timed(() => done), timed(firstDenial)]);
    assertAll(opening.result, 'verified', length);
    const against = ['opening', opening.ms];
    table.add(`${subject}: first denial under a filter, while it is verified`, filtered.ms, { against });

    const appended = await repeat(runs, async () => {
      const lastRow = () => engine.pageWhen(session, { start: length }, ({ total }) => total > length);
      const [row, { ms, result }] = await Promise.all([
        timed(lastRow),
        timed(() => engine.after(session, log.appendLine)),
      ]);
      assertAll(result, 'verified', ++length);
      // The engine keeps an overview until the files change, so each is timed after a change.
      const overview = await timed(() => engine.call('audit', { session }));
      assert.equal(overview.result.sections[0].tables[0].total[1][0].count, length);
      return { row: row.ms, ms, signatures: result.signatures, overviewMs: overview.ms };
    });
    table.add(`${subject}: an appended line shows, without verdicts`, appended.row, { target: atMost(500) });
    table.add(`${subject}: verdicts are back after that line`, appended.ms, { against, target: atMost(500) });
    table.add(`${subject}: signatures checked for that line`, appended.signatures, { unit: count, target: atMost(1) });
    table.add(`${subject}: the overview`, appended.overviewMs, { against, target: atMost(300) });

    const exported = await repeat(runs, async () => {
      const { ms, result } = await timed(() => engine.call('csv', { session, query: {}, path: `${path}.csv` }));
      assert.equal(result, input.size);
      return { ms };
    });
    rmSync(`${path}.csv`);
    table.add(`${subject}: every call as CSV`, exported.ms, { against });

    const queries = await interleave(runs * 3, await queriesOf(engine, session, input));
    for (const [name, { ms }] of Object.entries(queries)) table.add(`${subject}: ${name}`, ms, { target: atMost(100) });

    const rewritten = await timed(() => engine.after(session, log.rewriteFirstLine));
    assert.equal(rewritten.result.overview.verdict, 'invalid');
    table.add(`${subject}: a rewritten line is caught`, rewritten.ms, { against });
  });
  rmSync(path);
}

async function queriesOf(engine, session, { size, denials, agents, callsByTool }) {
  const rows = (query, start = 0) => engine.call('rows', { session, query, start, count: PAGE });
  const [last] = (await rows({}, size - 1)).rows;
  const [[tool, calls]] = Object.entries(callsByTool);
  const measure = (ask, check) => async () => {
    // The engine remembers its last query, which must not be the one that is timed.
    await rows({ verdict: 'unsigned' });
    const { ms, result } = await timed(ask);
    check(result);
    return { ms };
  };
  const page = (query, expected) =>
    measure(
      () => rows(query),
      ({ total }) => assert.equal(total, expected),
    );
  return {
    'filter by denial': page({ deniedOnly: true }, denials),
    'filter by tool': page({ tool }, calls),
    search: page({ search: tool }, calls),
    'search that finds nothing': page({ search: 'not-in-any-row' }, 0),
    'group by agent': page({ groupBy: 'agent' }, size + agents),
    'locate the last row': measure(
      () => engine.call('locate', { session, query: {}, row: last.id }),
      ({ index }) => assert.equal(index, size - 1),
    ),
    'detail of the last row': measure(
      () => engine.call('detail', { session, row: last.id }),
      ({ receipts }) => assert.equal(receipts[0].verdict, 'verified'),
    ),
  };
}
