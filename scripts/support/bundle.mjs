import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as esbuild from 'esbuild';
import { Failure } from './failure.mjs';
import LIBRARIES from './libraries.cjs';
import { thirdPartyNotices } from './notices.mjs';
import { DIST, inRoot, ROOT } from './paths.mjs';

const FROM_LIBRARIES = {
  name: 'from libraries.js',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^.]/ }, ({ path }) =>
      Object.hasOwn(LIBRARIES, path) ? { path, namespace: 'library' } : undefined,
    );
    bundler.onResolve({ filter: /./, namespace: 'library' }, ({ path }) => ({ path, external: true }));
    bundler.onLoad({ filter: /./, namespace: 'library' }, ({ path }) => ({
      contents: `module.exports = require('./libraries.js')['${path}']();`,
    }));
  },
};

// Cedar is a file of its own, so that it can be loaded late, and again after a crash. It reads its WebAssembly from beside it.
const CEDAR = 'node_modules/@cedar-policy/cedar-wasm/nodejs';
const CEDAR_WASM = 'cedar_wasm_bg.wasm';
const FROM_CEDAR = {
  name: 'from cedar.js',
  setup: (bundler) => bundler.onResolve({ filter: /^@cedar-policy\// }, () => ({ path: './cedar.js', external: true })),
};
const WITH_CEDAR_WASM = {
  name: 'with Cedar’s WebAssembly',
  setup: (bundler) =>
    bundler.onEnd(() =>
      replaceFile(join(bundler.initialOptions.outdir, CEDAR_WASM), readFileSync(inRoot(`${CEDAR}/${CEDAR_WASM}`))),
    ),
};

// Otherwise every file asks the editor for its API and copies it, which slows activation.
const VSCODE_ONCE = {
  name: 'require vscode once',
  setup(bundler) {
    bundler.onResolve({ filter: /^vscode$/ }, ({ path, namespace }) =>
      namespace === 'once' ? { path, external: true } : { path, namespace: 'once' },
    );
    bundler.onLoad({ filter: /./, namespace: 'once' }, () => ({ contents: "export * from 'vscode';" }));
  },
};

// The `main` of jsonc-parser is a UMD file whose `require` calls a bundler cannot follow.
const NODE = {
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  mainFields: ['module', 'main'],
  plugins: [FROM_LIBRARIES, FROM_CEDAR],
};
// Its module asks where it lies, which in CommonJS has another name.
const WITH_LIBOQS = {
  alias: { '@oqs/liboqs-js': './scripts/support/liboqs.mjs' },
  define: { 'import.meta.url': '__filename' },
};
const BROWSER = {
  platform: 'browser',
  format: 'iife',
  target: 'chrome128',
  jsx: 'automatic',
  jsxImportSource: 'preact',
  loader: { '.ttf': 'file' },
  assetNames: '[name]',
};

const ENTRIES = {
  cli: { source: 'src/cli/main.ts', ...NODE, banner: { js: '#!/usr/bin/env node' } },
  extension: { source: 'src/extension/main.ts', ...NODE, plugins: [...NODE.plugins, VSCODE_ONCE] },
  engine: { source: 'src/engine/main.ts', ...NODE },
  worker: { source: 'src/core/inspection/worker.ts', ...NODE, ...WITH_LIBOQS },
  libraries: { source: 'scripts/support/libraries.cjs', ...NODE, plugins: [] },
  cedar: { source: `${CEDAR}/cedar_wasm.js`, ...NODE, plugins: [WITH_CEDAR_WASM] },
  webview: { source: 'webview/main.tsx', ...BROWSER },
};

const WRITE_OUTPUTS = {
  name: 'write outputs',
  setup(bundler) {
    bundler.onEnd(({ outputFiles = [] }) => {
      for (const { path, contents, text } of outputFiles) {
        replaceFile(path, contents, text.startsWith('#!') ? 0o755 : 0o644);
      }
    });
  },
};

/** Builds the named entries, or all of them. Only a whole build knows enough to write the notices. */
export async function build({ names = [], folder = DIST, debug = false } = {}) {
  const builds = optionsFor(names, folder, debug).map((options) => esbuild.build(options));
  const results = await Promise.allSettled(builds);
  const failed = results.find(({ status }) => status === 'rejected');
  if (failed) throw failed.reason.errors ? new Failure('The build failed.') : failed.reason;
  if (names.length > 0) return;
  replaceFile(join(folder, 'THIRD-PARTY-NOTICES.txt'), thirdPartyNotices(results.map(({ value }) => value.metafile)));
}

export async function watch({ names = [], debug = false } = {}) {
  for (const options of optionsFor(names, DIST, debug)) {
    const context = await esbuild.context({ ...options, logLevel: 'info' });
    await context.watch();
  }
}

function optionsFor(names, folder, debug) {
  return (names.length > 0 ? names : Object.keys(ENTRIES)).map((name) => {
    if (!Object.hasOwn(ENTRIES, name)) {
      throw new Failure(`There is no entry "${name}". The entries are ${Object.keys(ENTRIES).join(', ')}.`);
    }
    const { source, plugins = [], ...options } = ENTRIES[name];
    if (!existsSync(inRoot(source))) throw new Failure(`Cannot build "${name}": ${source} is missing.`);
    return {
      ...options,
      absWorkingDir: ROOT,
      entryPoints: { [name]: source },
      outdir: folder,
      bundle: true,
      // Names stay, so that a stack trace in a bug report can be read without the source map.
      minifyWhitespace: !debug,
      minifySyntax: !debug,
      sourcemap: 'linked',
      legalComments: 'none',
      metafile: true,
      logLevel: 'warning',
      write: false,
      plugins: [...plugins, WRITE_OUTPUTS],
    };
  });
}

/** A program that starts during a build finds the old file or the new one, never half of one. */
function replaceFile(path, content, mode = 0o644) {
  const temporary = `${path}.${process.pid}.tmp`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(temporary, content, { mode });
  renameSync(temporary, path);
}
