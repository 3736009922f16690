import { expect, test } from 'vitest';
import { expectAttribute, expectCount, expectText, press, rowsOf, useEditor } from './steps.js';

const shared = useEditor(() => ({}));

test('every filter works from the keyboard, and follows Clear filters', async () => {
  const { editor } = shared;
  const { keyboard } = editor.page;
  await editor.runCommand('Receipt Inspector: Open Sample');
  const view = await editor.webview();
  await view.locator('[data-testid="verdict"][data-state="done"]').waitFor();
  const total = () => expectAttribute(view.getByTestId('total'), 'data-total');
  const deniedOnly = () => expectAttribute(view.getByTestId('denied-only'), 'aria-checked');
  await rowsOf(view).first().click();
  const all = await view.getByTestId('total').getAttribute('data-total');

  await keyboard.press('/');
  await keyboard.type('hold_berth');
  await expectCount(rowsOf(view).filter({ hasNotText: 'hold_berth' })).toBe(0);
  expect(await view.getByRole('textbox', { name: 'Search the timeline' }).inputValue()).toBe('hold_berth');
  await deniedOnly().toBe('false');
  await keyboard.press('Escape');
  await total().toBe(all);

  await keyboard.press('Tab');
  await keyboard.press('Space');
  await expectCount(rowsOf(view, ':not(.refused)')).toBe(0);
  await keyboard.press('d');
  await deniedOnly().toBe('false');

  await press(view, 'toggleFilters');
  const outcome = view.getByRole('combobox', { name: 'Filter by outcome' });
  await outcome.focus();
  await keyboard.type('d');
  await expectCount(rowsOf(view, ':not([data-outcome="denied"])')).toBe(0);
  await deniedOnly().toBe('false');
  await outcome.click();
  await outcome.getByRole('option', { name: 'Blocked' }).click();
  await expectCount(rowsOf(view, ':not([data-outcome="blocked"])')).toBe(0);

  await view.getByRole('link', { name: 'Clear filters' }).focus();
  await keyboard.press('Enter');
  await total().toBe(all);
  await expectText(outcome.locator('.selected-value')).toBe('Any outcome');
});
