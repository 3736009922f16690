import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { hasSamples, sampleText } from '../support/samples.js';
import {
  activeText,
  expectAttribute,
  expectCount,
  expectText,
  expectVerdict,
  inspect,
  press,
  removeAllTrust,
  rowsOf,
  useEditor,
  viewOf,
} from './steps.js';

const THUMBPRINT = 'b4777311782550c0677a75e8e0b770dcc80c64eae267b16330da9e45e8d56296';
const original = (name) => sampleText('asqav', 'audit-pack-2026-10-11', name);

function altered() {
  const pack = JSON.parse(original('pack.json'));
  pack.receipts[2].payload.action_type = 'tool:delete_file';
  return pack;
}

describe.skipIf(!hasSamples)('a real audit pack', () => {
  const shared = useEditor(() => ({
    'pack.json': original('pack.json'),
    'altered.audit-pack.json': altered(),
    'issuer/jwks.json': original('jwks.json'),
  }));

  test('is self-consistent, then verified under its trusted key, while an altered copy is invalid', async () => {
    const { editor } = shared;
    const view = await inspect(editor, 'pack.json');
    await expectVerdict(view).toBe('self-consistent');
    await expectCount(rowsOf(view, '[data-verdict="self-consistent"]')).toBe(3);
    await expectAttribute(view.getByTestId('verdict'), 'data-tone').not.toBe('good');

    await press(view, 'trustCarriedKeys');
    const question = await editor.answerDialog(/^Trust$/);
    expect(question).toContain(THUMBPRINT);
    expect(question).toContain(JSON.parse(original('pack.json')).organization_id);
    expect(question).toContain('Compare each thumbprint');
    await expectVerdict(view).toBe('verified');
    await expectAttribute(view.getByTestId('verdict'), 'data-tone').toBe('good');

    await editor.openFile('altered.audit-pack.json');
    const alteredView = await editor.webview();
    await expectVerdict(alteredView).toBe('invalid');
    const culprit = rowsOf(alteredView, '[data-verdict="invalid"]');
    await expectCount(culprit).toBe(1);
    await culprit.click();
    await expectText(alteredView.locator('[data-testid="receipt"][data-verdict="invalid"]')).toContain('Receipt 3');

    const again = await inspect(editor, 'pack.json');
    await expectVerdict(again).toBe('verified');
    await removeAllTrust(editor);
    await expectVerdict(again).toBe('self-consistent');
  });

  test('is verified under a key file, but only once the dialog is accepted', async () => {
    const { editor } = shared;
    const view = await inspect(editor, 'pack.json');
    const offerKeys = async (answer) => {
      await editor.runCommand('Receipt Inspector: Trust Keys from a File');
      await editor.chooseFile(join(editor.folder, 'issuer', 'jwks.json'));
      return editor.answerDialog(answer);
    };
    expect(await offerKeys('Cancel')).toContain(THUMBPRINT);
    await editor.runCommand('Receipt Inspector: Manage Trust');
    await editor.notification('You trust no keys');
    await expectVerdict(view).toBe('self-consistent');

    await offerKeys(/^Trust$/);
    await expectVerdict(view).toBe('verified');
    await removeAllTrust(editor);
  });

  test('leads from a receipt to its source', async () => {
    const { editor } = shared;
    const view = await inspect(editor, 'pack.json');
    await rowsOf(view, '[data-verdict]').last().click();
    await press(view, 'reveal');
    const { signature_id } = JSON.parse(original('pack.json')).receipts[2];
    await expectText(activeText(editor)).toContain(signature_id);
  });

  test('exports a report, and never over the evidence', async () => {
    const { editor } = shared;
    const view = await inspect(editor, 'pack.json');
    await expectVerdict(view).toBe('self-consistent');
    await press(view, 'exportReport');
    await editor.chooseFile(join(editor.folder, 'report.html'));
    await editor.notification('Saved the report');
    const report = readFileSync(join(editor.folder, 'report.html'), 'utf8');
    expect(report).toContain(createHash('sha256').update(original('pack.json')).digest('hex'));
    expect(report).toContain(THUMBPRINT);
    expect(report).not.toMatch(/<script/i);

    await press(await viewOf(editor, 'pack.json'), 'exportReport');
    await editor.chooseFile(join(editor.folder, 'pack.json'));
    await editor.quickInput.getByText('already exists').waitFor();
    await editor.page.keyboard.press('Enter');
    await editor.page.locator('.notification-toast .codicon-error').waitFor();
    expect(readFileSync(join(editor.folder, 'pack.json'), 'utf8')).toBe(original('pack.json'));
  });
});
