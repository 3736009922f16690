// Builds a private copy, measures it and prints one table. A wrong result fails; a missed target does not.
import { readOptions } from '../test/bench/support/options.mjs';
import { installDependencies } from './support/dependencies.mjs';
import { script } from './support/failure.mjs';

await script(async () => {
  const options = readOptions(process.argv.slice(2));
  installDependencies();
  const { runBenchmark } = await import('../test/bench/main.mjs');
  await runBenchmark(options);
});
