// Search and the filter by marks, where every row has a matched response that they have to read.
import assert from 'node:assert/strict';
import { interleave, timed } from '../support/sampling.mjs';
import { atMost, count } from '../support/table.mjs';
import { PAGE, withEngine } from './driver.mjs';

export async function measureSearch({ dist, inputs, sizes, table, runs }) {
  const { log, keys, size } = await inputs.get('receipts', sizes.large);
  const { responses } = await inputs.get('responses', size);
  await withEngine(dist, async (engine) => {
    await engine.trust(keys);
    const { session, done } = engine.open({ inputs: [{ path: log }], responses: [{ path: responses }] });
    await done;
    const rows = (query) => engine.call('rows', { session, query, start: 0, count: PAGE });
    const measure = (query, expected) => async () => {
      // The engine remembers its last query, which must not be the one that is timed.
      await rows({ verdict: 'unsigned' });
      const first = await timed(() => rows(query));
      const rest = await timed(async () => {
        let page = first.result;
        while (page.unread) page = await rows(query);
        assert.equal(page.total, expected);
      });
      return { first: first.ms, whole: first.ms + rest.ms };
    };
    const subject = `Engine, ${count(size)} matched responses`;
    const { search } = await interleave(runs, { search: measure({ search: 'next_cursor' }, size) });
    table.add(`${subject}: first answer to a search`, search.first, { target: atMost(100) });
    table.add(`${subject}: every response searched`, search.whole);
    // Marks are counted once, so only one run can be timed.
    const marks = await measure({ marks: 'any' }, 0)();
    table.add(`${subject}: first answer to a filter by marks`, marks.first, { target: atMost(100) });
    table.add(`${subject}: every response’s marks counted`, marks.whole);
  });
}
