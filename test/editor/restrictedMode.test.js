import { test } from 'vitest';
import { Chain, packEntry, sealPack } from '../../scripts/mint/asqav';
import { createSigner } from '../../scripts/mint/keys';
import { expectText, expectVerdict, press, useEditor, viewOf } from './steps.js';

const signer = createSigner('restricted');
const shared = useEditor(
  () => ({ 'a.audit-pack.json': sealPack([packEntry(new Chain(signer).next(), signer)], signer, { keys: [signer] }) }),
  { restricted: true },
);

test('a pack is verified in Restricted Mode, and trust outlasts a reload', async () => {
  const { editor } = shared;
  await expectText(editor.page.locator('.part.statusbar')).toContain('Restricted Mode');
  await editor.openFile('a.audit-pack.json');
  const view = await editor.webview();
  await expectVerdict(view).toBe('self-consistent');
  await press(view, 'trustCarriedKeys');
  await editor.answerDialog(/^Trust$/);
  await expectVerdict(view).toBe('verified');

  await editor.reload();
  await editor.openFile('a.audit-pack.json');
  await expectVerdict(await viewOf(editor, 'a.audit-pack.json')).toBe('verified');
});
