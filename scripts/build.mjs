// Usage: node scripts/build.mjs [--watch] [cli] [extension] [engine] [worker] [webview]
import { parseArgs } from 'node:util';
import { build, watch } from './support/bundle.mjs';
import { script } from './support/failure.mjs';

const { values, positionals: names } = parseArgs({ options: { watch: { type: 'boolean' } }, allowPositionals: true });

await script(() => (values.watch ? watch({ names }) : build({ names })));
