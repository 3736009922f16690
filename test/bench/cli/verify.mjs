import { baseline, verify } from '../support/processes.mjs';
import { interleave } from '../support/sampling.mjs';
import { atMost, count, ratioAtMost, speedAtLeast } from '../support/table.mjs';

const SPEED_TARGETS = { log: 1.9, pack: 3 };

export async function measureVerify(bench) {
  const { inputs, sizes, table, runs } = bench;
  const many = await inputs.get('receipts', sizes.medium);
  for (const [form, speed] of Object.entries(SPEED_TARGETS)) {
    const { ours, reference } = await interleave(runs, {
      ours: () => verify(bench, many[form], many),
      reference: () => baseline(many[form], many),
    });
    table.add(`\`verify\`, ${form} of ${count(many.size)}`, ours.ms, {
      against: ['baseline', reference.ms],
      target: speedAtLeast(speed),
    });
  }

  const one = await inputs.get('receipts', 1);
  const { ours, reference } = await interleave(runs * 10, {
    ours: () => verify(bench, one.log, one),
    reference: () => baseline(one.log, one),
  });
  table.add('`verify`, one receipt', ours.ms, { against: ['baseline', reference.ms], target: ratioAtMost(1) });
  const { threads } = await verify(bench, one.log, one, { withUsage: true });
  table.add('`verify`, one receipt: threads started', threads, { unit: count, target: atMost(0) });
}
