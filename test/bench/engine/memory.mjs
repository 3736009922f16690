import { inRoot } from '../../../scripts/support/paths.mjs';
import { runNode } from '../support/processes.mjs';
import { atMost, count, MEMORY } from '../support/table.mjs';

export async function measureMemory({ dist, inputs, sizes, table }) {
  const { pack, size } = await inputs.get('receipts', sizes.large);
  let figures;
  const { peak } = await runNode([inRoot('test/bench/engine/openAndClose.mjs'), dist, pack, String(size)], {
    withUsage: true,
    check: (output) => (figures = JSON.parse(output)),
  });
  const { idle, open, closed, workAfterClose } = figures;
  const subject = `Engine, pack of ${count(size)}`;
  table.add(`${subject}: peak memory`, peak, { unit: MEMORY, against: ['before opening', idle], target: atMost(500) });
  table.add(`${subject}: memory after closing`, closed, { unit: MEMORY, against: ['while open', open] });
  table.add(`${subject}: processor time after closing it early`, workAfterClose);
}
