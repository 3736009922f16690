import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { mintQuarter } from '../../scripts/mint/quarter';
import { parseCsv } from '../core/audit/support.js';
import {
  expectAttribute,
  expectCount,
  expectText,
  expectVerdict,
  inspect,
  press,
  rowsOf,
  useEditor,
  viewOf,
} from './steps.js';

const { packs, withheld } = mintQuarter();
const shared = useEditor(() => ({
  'quarter/july.json': packs.july,
  'quarter/august.json': packs.august,
  'quarter/september.json': packs.september,
  'july.json': packs.july,
  'september.json': packs.september,
}));

const expectTotal = (view) => expectAttribute(view.getByTestId('total'), 'data-total');

async function saveAs(editor, view, action, name) {
  await press(view, action);
  await editor.chooseFile(join(editor.folder, name));
  await editor.notification(name);
  await editor.runCommand('Notifications: Clear All Notifications');
  return readFileSync(join(editor.folder, name), 'utf8');
}

test('a figure leads to its rows, which are sampled and exported, and the overview follows the files', async () => {
  const { editor } = shared;
  const session = await editor.page.context().newCDPSession(editor.page);
  await session.send('Emulation.setTimezoneOverride', { timezoneId: 'Asia/Tokyo' });
  const view = await inspect(editor, 'quarter');
  await press(view, 'overviewTab');
  await expectText(view.getByTestId('answer-completeness')).toContain(`${withheld.length} receipts of agt_billing`);
  await view.locator('[data-testid="mark"][data-kind="hole"]').click();
  await expectText(rowsOf(view, '[aria-selected="true"]')).toContain(`${withheld.length} receipts missing`);

  await press(view, 'overviewTab');
  const figure = view.getByTestId('table-denials').locator('tr', { hasText: 'destructive_tool' }).getByTestId('figure');
  const count = await figure.getAttribute('data-count');
  await figure.click();
  await expectTotal(view).toBe(count);
  await expectText(view.getByTestId('narrowed-where')).toContain('destructive_tool');

  await press(view, 'sample');
  const size = view.getByTestId('sample-size').getByRole('textbox');
  await size.fill('many');
  await press(view, 'drawSample');
  await expectText(view.locator('.sample-form')).toContain('Enter a whole number');
  await size.fill('3');
  await size.press('Enter');
  await expectTotal(view).toBe('3');
  await view.getByTestId('local-time').click();
  await expectText(view.getByTestId('fact').filter({ hasText: 'Claimed time' })).toContain('10:30:00+09:00');
  const rows = parseCsv(await saveAs(editor, view, 'exportCsv', 'calls.csv'));
  expect(rows.map(({ tool, time }) => [tool, time.slice(-6)])).toEqual(Array(3).fill(['delete_ticket', '+09:00']));
  for (const { time } of rows) await expectText(view.locator('body')).toContain(time.slice(11, 19));
  expect((await saveAs(editor, view, 'saveExcerpt', 'three.jsonl')).match(/"signature_id"/g)).toHaveLength(3);

  await press(view, 'overviewTab');
  writeFileSync(join(editor.folder, 'quarter', 'withheld.json'), JSON.stringify(withheld));
  await expectText(view.getByTestId('answer-completeness')).toContain('No receipt is missing');
  await expectCount(view.locator('[data-testid="mark"][data-kind="hole"]')).toBe(0);
});

test('an earlier report is compared with, outlives a reload and can be removed', async () => {
  const { editor } = shared;
  await saveAs(editor, await inspect(editor, 'july.json'), 'exportReport', 'earlier.json');
  let view = await inspect(editor, 'september.json');
  const earlier = () => view.locator('[data-testid="ingredient"][data-kind="baseline"]');
  const compareWith = async (name) => {
    await editor.runCommand('Receipt Inspector: Compare with an Earlier Report');
    await editor.chooseFile(join(editor.folder, name));
  };
  await expectVerdict(view).toBe('self-consistent');
  await compareWith('july.json');
  await expectText(view.getByTestId('headline')).toContain('not a JSON report');
  await compareWith('earlier.json');
  await expectText(earlier()).toContain('not continued');
  await press(view, 'overviewTab');

  await editor.reload();
  view = await viewOf(editor, 'september.json');
  await expectText(view.getByTestId('answer-changes')).toMatch(
    /New since the earlier report: 1 agent \(agt_dispatch\)/,
  );
  await expectText(view.getByTestId('headline')).toMatch(/agt_billing has a hole.*idle: agt_support/);
  await earlier().locator('[data-action="removeIngredient"]').click();
  await expectText(view.getByTestId('answer-changes')).not.toContain('earlier report');
});
