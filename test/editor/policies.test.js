import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { SAMPLE } from '../../scripts/support/paths.mjs';
import { expectAttribute, expectCount, expectText, inspect, press, rowsOf, useEditor, viewOf } from './steps.js';

const bundled = (name) => readFileSync(join(SAMPLE.folder, name), 'utf8');
const POLICY = 'deploy/rules/planner.cedar';

// The policy lies where only a search of the workspace finds it.
const shared = useEditor(() => ({
  'logs/receipts.jsonl': bundled('gateway/receipts.jsonl'),
  'logs/hook-events.jsonl': bundled('gateway/hook-events.jsonl'),
  [POLICY]: bundled('gateway/cedar/planner.cedar'),
}));

test('a denial leads to its rule, the rule back to its calls, and an edit to a replay', async () => {
  const { editor } = shared;
  const { page } = editor;
  const lenses = page.locator('.codelens-decoration');
  const replay = page.locator('.part.panel');
  async function isSelectedUpTo(line) {
    await page.locator('.editor-group-container.active .monaco-editor.focused').waitFor();
    await expectText(page.locator('#status\\.editor\\.selection')).toMatch(new RegExp(`^Ln ${line},.*selected`));
  }
  let view = await inspect(editor, 'logs');
  await rowsOf(view).filter({ hasText: 'rm -rf' }).click();
  await expectText(view.getByTestId('rule')).toContain('like "*rm -rf*"');
  await expectAttribute(view.getByTestId('policy'), 'data-standing').toBe('unproved');

  await press(view, 'goToRule');
  await isSelectedUpTo(10);
  await expectCount(lenses.getByText('Stopped 1 call')).toBe(2);
  await lenses.getByText('Stopped 1 call').last().click();
  view = await viewOf(editor, 'logs');
  await expectText(view.getByTestId('rule-filter')).toContain('planner.cedar:12');
  await expectCount(rowsOf(view)).toBe(1);
  await expectText(view.getByTestId('rule')).toContain('no-credentials');

  // Typing replaces the rule, which Go to Rule selects.
  await press(view, 'goToRule');
  await isSelectedUpTo(14);
  await page.keyboard.insertText('forbid');
  await expectText(replay).toMatch(/cannot be read.*planner\.cedar:12/);
  await page.keyboard.insertText(
    ' (principal, action, resource == Tool::"Bash") when { context.command like "git *" };',
  );
  await expectText(replay).toMatch(
    /not signed\. 2 of 6[^]*now be allowed[^]*carrier\.env[^]*now be denied[^]*git push/,
  );
  await expectCount(lenses.getByText('Differs from the policy')).toBe(1);

  await page.keyboard.press('ControlOrMeta+S');
  await expectAttribute(view.getByTestId('policy'), 'data-standing').toBe('changed');
  await expectCount(view.getByTestId('rule')).toBe(0);
  await expectText(replay).toContain('2 of 6');
  await replay.getByText('git push').click();
  await expectText(rowsOf(view, '[aria-selected="true"]')).toContain('git push');

  writeFileSync(join(editor.folder, POLICY), bundled('gateway/cedar/planner.cedar'));
  await expectText(replay).toContain('0 of 6');
  await editor.reload();
  view = await viewOf(editor, 'logs');
  await rowsOf(view).filter({ hasText: 'rm -rf' }).click();
  await expectText(view.getByTestId('rule')).toContain('no-recursive-delete');
});
