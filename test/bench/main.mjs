import { build } from '../../scripts/support/bundle.mjs';
import { temporaryFolder } from '../../scripts/support/temporary.mjs';
import { measureExtremes } from './cli/extremes.mjs';
import { measureFormats } from './cli/formats.mjs';
import { measureGrowth } from './cli/growth.mjs';
import { measureMatch } from './cli/match.mjs';
import { measureOtherFormats } from './cli/otherFormats.mjs';
import { measureRuns } from './cli/runs.mjs';
import { measureVerify } from './cli/verify.mjs';
import { measureWrappings } from './cli/wrappings.mjs';
import { measureDebugging } from './editor/debugging.mjs';
import { measureLargeTimeline } from './editor/large.mjs';
import { measureOpening } from './editor/open.mjs';
import { measureResponses } from './editor/responses.mjs';
import { measureLargeLog } from './engine/large.mjs';
import { measureMemory } from './engine/memory.mjs';
import { measureSessions } from './engine/open.mjs';
import { measureSearch } from './engine/search.mjs';
import { measureReplay } from './engine/replay.mjs';
import { Inputs } from './support/inputs.mjs';
import { misuse } from './support/options.mjs';
import { Table } from './support/table.mjs';
import { bundleTypeScript } from './support/typescript.mjs';

const PARTS = {
  'cli/verify': measureVerify,
  'cli/formats': measureFormats,
  'cli/otherFormats': measureOtherFormats,
  'cli/wrappings': measureWrappings,
  'cli/runs': measureRuns,
  'cli/growth': measureGrowth,
  'cli/extremes': measureExtremes,
  'cli/match': measureMatch,
  'engine/open': measureSessions,
  'engine/large': measureLargeLog,
  'engine/search': measureSearch,
  'engine/memory': measureMemory,
  'engine/replay': measureReplay,
  'editor/open': measureOpening,
  'editor/large': measureLargeTimeline,
  'editor/responses': measureResponses,
  'editor/debugging': measureDebugging,
};

export async function runBenchmark(options) {
  const { groups, scale, seed, runs } = options;
  const parts = new Set(groups.flatMap(partsOf));
  const table = new Table(options);
  const dist = temporaryFolder();
  await build({ names: ['cli', 'engine', 'worker', 'libraries', 'cedar'], folder: dist });
  const inputs = new Inputs(await bundleTypeScript(dist), seed);
  const scaled = (size) => Math.round(size * scale);
  const sizes = { small: scaled(1000), medium: scaled(10_000), large: scaled(100_000) };
  // A run on the largest input lasts minutes, and is steadier for it.
  const bench = { dist, inputs, table, sizes, scaled, runs, longRuns: Math.ceil(runs / 3) };
  try {
    for (const part of parts) {
      console.error(`Measuring ${part}…`);
      await PARTS[part](bench);
    }
  } finally {
    console.log(table.toMarkdown());
  }
}

function partsOf(group) {
  const names = Object.keys(PARTS);
  const parts = names.filter((name) => name === group || name.startsWith(`${group}/`));
  if (parts.length === 0) throw misuse(`There is no group "${group}". The parts are ${names.join(', ')}.`);
  return parts;
}
