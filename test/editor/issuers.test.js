import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Chain } from '../../scripts/mint/asqav';
import { createSigner, keySet } from '../../scripts/mint/keys';
import { expectText, expectVerdict, inspect, press, typeAnswer, useEditor } from './steps.js';

const supplier = createSigner('supplier');
const stranger = createSigner('stranger', { organization: '11111111-2222-4333-8444-555555555555' });
const chain = new Chain(supplier);
const [january, , march] = [chain.next(), chain.next(), chain.next()];

const shared = useEditor(() => ({
  'quarter/january.json': january,
  'quarter/march.json': march,
  'other/receipt.json': new Chain(stranger).next(),
  'other/jwks.json': keySet(stranger),
  'issuer/directory.json': { ...keySet(supplier, stranger), next_offset: 2 },
}));

test('a directory is trusted for the issuer chosen, who gets a name; another needs its thumbprint', async () => {
  const { editor } = shared;
  const trustDirectory = async (issuers) => {
    await editor.runCommand('Receipt Inspector: Trust Keys from a File');
    await editor.chooseFile(join(editor.folder, 'issuer', 'directory.json'));
    await expectText(editor.quickInput).toContain('2 issuers, on one page of a longer directory');
    await editor.pickMany(issuers);
  };
  let view = await inspect(editor, 'quarter');
  await expectVerdict(view).toBe('unverifiable');
  await trustDirectory([supplier.organization]);
  expect(await editor.answerDialog(/^Trust$/)).not.toContain(stranger.organization);
  await expectVerdict(view).toBe('incomplete');
  await press(view, 'allowGaps');
  await expectVerdict(view).toBe('verified');

  await editor.runCommand('Receipt Inspector: Name an Issuer');
  await typeAnswer(editor, 'Name an Issuer', 'Supplier');
  await expectText(view.getByTestId('fact').filter({ hasText: 'Signer' })).toContain(
    `“Supplier” ${supplier.organization}`,
  );
  await press(view.locator('[data-kind="excerpt"]'), 'removeIngredient');
  await expectVerdict(view).toBe('incomplete');

  view = await inspect(editor, 'other');
  await expectVerdict(view).toBe('self-consistent');
  await trustDirectory([]);
  await editor.notification('You already trust this key. It signed nothing in this timeline.');
  await press(view, 'trustThumbprint');
  await typeAnswer(editor, 'Trust a Key by Its Thumbprint', 'f'.repeat(64));
  await editor.notification('nothing was trusted');
  await press(view, 'trustThumbprint');
  await typeAnswer(editor, 'Trust a Key by Its Thumbprint', stranger.thumbprint);
  await editor.answerDialog(/^Trust$/);
  await expectVerdict(view).toBe('verified');
});
