// Logs of the other Ed25519 formats, against an ACTA log of as many receipts.
import { verify } from '../support/processes.mjs';
import { interleave } from '../support/sampling.mjs';
import { count, ratioAtMost } from '../support/table.mjs';

const RECIPES = { 'Agent Receipts': 'agentReceipts', DSSE: 'dsse', Pipelock: 'pipelock' };

export async function measureOtherFormats(bench) {
  const { inputs, sizes, table, runs } = bench;
  const verifying = async (recipe) => {
    const input = await inputs.get(recipe, sizes.medium);
    return () => verify(bench, input.log, input);
  };
  const contenders = { acta: await verifying('acta') };
  for (const [name, recipe] of Object.entries(RECIPES)) contenders[name] = await verifying(recipe);
  const { acta, ...others } = await interleave(runs, contenders);
  for (const [name, { ms }] of Object.entries(others)) {
    table.add(`\`verify\`, ${name} log of ${count(sizes.medium)}`, ms, {
      against: ['ACTA log', acta.ms],
      target: ratioAtMost(1.5),
    });
  }
}
