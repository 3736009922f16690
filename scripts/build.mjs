// Usage: node scripts/build.mjs [--watch] [--debug] [cli] [extension] [engine] [worker] [libraries] [cedar] [webview]
import { parseArgs } from 'node:util';
import { installDependencies } from './support/dependencies.mjs';
import { script } from './support/failure.mjs';

const options = { watch: { type: 'boolean' }, debug: { type: 'boolean' } };
const { values, positionals: names } = parseArgs({ options, allowPositionals: true });

await script(async () => {
  // `prepare` runs in the middle of an install.
  if (process.env.npm_lifecycle_event !== 'prepare') installDependencies();
  const { build, watch } = await import('./support/bundle.mjs');
  await (values.watch ? watch : build)({ names, debug: values.debug });
});
