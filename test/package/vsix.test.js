import { statSync } from 'node:fs';
import { posix } from 'node:path';
import { readZip } from '@vscode/vsce/out/zip.js';
import { beforeAll, expect, test } from 'vitest';
import { temporaryFolder } from '../../scripts/support/temporary.mjs';
import { packageExtension } from '../../scripts/support/vsix.mjs';

// vsce's reader gives names in lower case.
const REQUIRED = [
  'package.json',
  'readme.md',
  'changelog.md',
  'license.txt',
  'dist/extension.js',
  'dist/engine.js',
  'dist/worker.js',
  'dist/libraries.js',
  'dist/cedar.js',
  'dist/cedar_wasm_bg.wasm',
  'dist/webview.js',
  'dist/webview.css',
  'dist/third-party-notices.txt',
  'media/icon.png',
  'media/sample/sample.audit-pack.json',
];
const OPTIONAL = /^(media\/(sample|walkthrough)\/|dist\/[^/]+\.ttf$)/;

let vsix;
let files;
const text = (name) => files.get(name).toString();

beforeAll(async () => {
  vsix = await packageExtension(temporaryFolder());
  const entries = await readZip(vsix, (name) => name.startsWith('extension/'));
  files = new Map([...entries].map(([name, bytes]) => [posix.relative('extension', name), bytes]));
});

test('holds what runs', () => {
  expect(REQUIRED.filter((name) => !files.has(name))).toEqual([]);
});

test('holds nothing else but the images of the README', () => {
  const readme = text('readme.md').toLowerCase();
  const isShown = (name) => /\.(png|gif|jpe?g)$/.test(name) && readme.includes(name);
  const isExpected = (name) => REQUIRED.includes(name) || OPTIONAL.test(name) || isShown(name);
  expect([...files.keys()].filter((name) => !isExpected(name))).toEqual([]);
});

test('holds every file that the manifest and the style sheet name', () => {
  const inManifest = [...text('package.json').matchAll(/"(?:\.\/)?((?:media|dist)\/[^"]+)"/g)].map(([, path]) => path);
  const inStyles = [...text('dist/webview.css').matchAll(/url\("?\.\/([^"?)]+)/g)].map(([, path]) => `dist/${path}`);
  const missing = [...inManifest, ...inStyles].filter((path) => !files.has(path.toLowerCase()));
  expect(missing).toEqual(['dist/cli.js']);
});

test('credits what it bundles', () => {
  const notices = text('dist/third-party-notices.txt');
  expect(notices).toMatch(/^@noble\/post-quantum [\d.]+ \(MIT\)\n\n.*MIT License/m);
  expect(notices).toMatch(/^canonicalize [\d.]+ \(Apache-2\.0\)\n\nApache License/m);
  expect(notices).toMatch(/^@cedar-policy\/cedar-wasm [\d.]+ \(Apache-2\.0\)\n\nApache License/m);
  expect(notices).toContain('The icons are Codicons');
});

test('is under 4 MB', () => {
  expect(statSync(vsix).size).toBeLessThan(4_000_000);
});
