import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import { build } from './bundle.mjs';
import { inRoot, ROOT } from './paths.mjs';
import { tool } from './programs.mjs';
import { temporaryFolder } from './temporary.mjs';

const STAGED = ['package.json', '.vscodeignore', 'README.md', 'CHANGELOG.md', 'LICENSE', 'media'];
const IMAGE = /!\[[^\]]*\]\(([^)\s]+)|<img[^>]+src="([^"]+)"/g;

/** Builds and packages a copy, so that nothing stale in dist/ is shipped. Leaves one .vsix in `folder`. */
export async function packageExtension(folder = ROOT) {
  const { name, version, repository } = JSON.parse(readFileSync(inRoot('package.json'), 'utf8'));
  const stage = temporaryFolder();
  await build({ folder: join(stage, 'dist') });
  const images = readmeImages();
  for (const path of [...STAGED, ...images]) {
    if (existsSync(inRoot(path))) cpSync(inRoot(path), join(stage, path), { recursive: true });
  }
  appendFileSync(join(stage, '.vscodeignore'), images.map((path) => `!${path}\n`).join(''));

  const vsix = join(folder, `${name}-${version}.vsix`);
  const partial = `${vsix}.${process.pid}.tmp`;
  // Relative links can be made absolute only once there is a repository to point them at.
  const unhosted = repository ? [] : ['--allow-missing-repository', '--no-rewrite-relative-links'];
  tool('@vscode/vsce', ['package', '--no-dependencies', ...unhosted, '--out', partial], { cwd: stage, stdio: 'pipe' });
  renameSync(partial, vsix);
  for (const other of readdirSync(folder).map((file) => join(folder, file))) {
    if (other.endsWith('.vsix') && other !== vsix) rmSync(other);
  }
  return vsix;
}

function readmeImages() {
  if (!existsSync(inRoot('README.md'))) return [];
  return [...readFileSync(inRoot('README.md'), 'utf8').matchAll(IMAGE)]
    .map(([, markdown, html]) => markdown ?? html)
    .filter((source) => !URL.canParse(source))
    .map(posix.normalize);
}
