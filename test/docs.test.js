import { readFileSync } from 'node:fs';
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
