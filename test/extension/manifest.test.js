import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const root = (path) => new URL(`../../${path}`, import.meta.url);
const { contributes, capabilities } = JSON.parse(readFileSync(root('package.json'), 'utf8'));
const declared = contributes.commands.map(({ command }) => command);

test('menus and the walkthrough name only declared commands', () => {
  const inMenus = Object.values(contributes.menus).flatMap((items) => items.map(({ command }) => command));
  const inWalkthrough = JSON.stringify(contributes.walkthroughs).match(/(?<=[cC]ommand:)[\w.]+/g);
  expect(declared).toEqual(expect.arrayContaining([...inMenus, ...inWalkthrough]));
});

test('every walkthrough step has its page', () => {
  const pages = contributes.walkthroughs.flatMap(({ steps }) => steps.map(({ media }) => media.markdown));
  expect(pages.filter((page) => !existsSync(root(page)))).toEqual([]);
});

test('there is no setting through which a workspace could add trust', () => {
  expect(Object.keys(contributes.configuration.properties)).toEqual(['receiptInspector.collectDenials']);
  expect(capabilities.untrustedWorkspaces.supported).toBe(true);
});
