import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as esbuild from 'esbuild';
import { ROOT } from '../../../scripts/support/paths.mjs';

const MINT_MODULES = ['acta', 'agentReceipts', 'dsse', 'asqav', 'bulk', 'cortex', 'cortexSpans', 'keys', 'pipelock'];

/** Puts `Peer` and the minting code in `folder` as JavaScript, and returns the minting code. */
export async function bundleTypeScript(folder) {
  const common = { absWorkingDir: ROOT, bundle: true, platform: 'node', format: 'esm', mainFields: ['module', 'main'] };
  const mint = join(folder, 'mint.mjs');
  const contents = MINT_MODULES.map((name) => `export * from './scripts/mint/${name}';`).join('\n');
  await esbuild.build({ ...common, stdin: { contents, resolveDir: ROOT }, outfile: mint });
  await esbuild.build({
    ...common,
    entryPoints: { peer: 'src/peer.ts', signWorker: 'scripts/mint/signWorker.mjs' },
    outdir: folder,
    outExtension: { '.js': '.mjs' },
  });
  return import(pathToFileURL(mint));
}
