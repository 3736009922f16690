import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { USAGE } from '../src/cli/options';
import { OUTCOMES } from '../src/core/model/calls';
import { CHECK_CODES } from '../src/core/model/checkCodes';

const read = (path) => readFileSync(new URL(`../${path}`, import.meta.url), 'utf8');
const missingFrom = (page, words) => words.filter((word) => !read(`docs/${page}`).includes(word));

test('the docs describe every check code', () => {
  const rows = Object.keys(CHECK_CODES).map((code) => `| \`${code}\` |`);
  expect(missingFrom('checks.md', rows)).toEqual([]);
});

test('the docs describe every option and outcome', () => {
  const options = USAGE.match(/--[a-z-]+/g).filter((option) => !['--help', '--version'].includes(option));
  expect(missingFrom('command-line.md', [...options, ...OUTCOMES.map((outcome) => `\`${outcome}\``)])).toEqual([]);
});

test('the docs name every command', () => {
  const titles = JSON.parse(read('package.json')).contributes.commands.map(({ title }) => title);
  expect(missingFrom('editor.md', titles)).toEqual([]);
});

test('every link in the docs leads to a file and a heading that exist', () => {
  const root = new URL('../', import.meta.url);
  const pages = ['README.md', 'CHANGELOG.md', ...readdirSync(new URL('docs', root)).map((name) => `docs/${name}`)];
  const anchorOf = (heading) => `#${heading.toLowerCase().replace(/^#+ |[^\w -]/g, '')}`.replaceAll(' ', '-');
  const headingsOf = (file) => readFileSync(file, 'utf8').match(/^#+ .*/gm);
  const exists = (target) =>
    existsSync(target) && (!target.hash || headingsOf(target).map(anchorOf).includes(target.hash));
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https:)([^)]+)\)/g)]
      .filter(([, link]) => !exists(new URL(link, new URL(page, root))))
      .map(([, link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});
