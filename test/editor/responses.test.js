import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Chain, packEntry, sealPack } from '../../scripts/mint/asqav';
import { createSigner, digestOf, keySet } from '../../scripts/mint/keys';
import {
  activeText,
  activeToken,
  expectAttribute,
  expectCount,
  expectText,
  inspect,
  press,
  removeAllTrust,
  rowsOf,
  textMenu,
  useEditor,
  viewOf,
} from './steps.js';

const VERIFY = 'Verify Against Response';
const INVOICE = { total: 12, customer: 'alice' };
const TICKET = { status: 'closed' };

const signer = createSigner('responses');
const chain = new Chain(signer);
const entry = (tool_name, response) => packEntry(chain.next({ tool_name, result_digest: digestOf(response) }), signer);

const shared = useEditor(() => ({
  'calls.audit-pack.json': sealPack([entry('get_invoice', INVOICE), entry('get_ticket', TICKET)], signer, {
    keys: [signer],
  }),
  'issuer/keys.json': keySet(signer),
  'invoice.json': INVOICE,
  'altered.json': { ...INVOICE, total: 13 },
  'notes.txt': `The tool said:\n${JSON.stringify(TICKET)}\nand stopped.\n`,
  'saved/first.json': INVOICE,
  'saved/stray.json': { unrelated: true },
}));

async function expectResult(title, result) {
  const view = await viewOf(shared.editor, `Response: ${title}`);
  await expectAttribute(view.getByTestId('match'), 'data-result').toBe(result);
  return view;
}

test('started on a pack, it asks for the response, and is green only while the key is trusted', async () => {
  const { editor } = shared;
  await editor.contextMenu('calls.audit-pack.json', VERIFY);
  await editor.pick('invoice.json');
  const view = await expectResult('invoice.json', 'match');
  const tone = () => expectAttribute(view.getByTestId('match'), 'data-tone');
  await tone().not.toBe('good');

  await editor.runCommand('Receipt Inspector: Trust Keys from a File');
  await editor.chooseFile(join(editor.folder, 'issuer', 'keys.json'));
  await editor.answerDialog(/^Trust$/);
  await tone().toBe('good');
  await removeAllTrust(editor);
  await tone().not.toBe('good');
});

test('started on a response, it finds the receipt by digest, and leads to its row', async () => {
  const { editor } = shared;
  await editor.contextMenu('invoice.json', VERIFY);
  const view = await expectResult('invoice.json', 'match');
  await expectText(view.getByTestId('receipts')).toContain('get_invoice');

  await press(view, 'openReceipt');
  const timeline = await viewOf(editor, 'calls.audit-pack.json');
  await expectText(rowsOf(timeline, '[aria-selected="true"]')).toContain('get_invoice');
});

test('with both selected it asks nothing, and a mismatch offers the canonical form', async () => {
  const { editor } = shared;
  await editor.contextMenu(['altered.json', 'calls.audit-pack.json'], VERIFY);
  const view = await expectResult('altered.json', 'mismatch');
  await expectText(view.getByTestId('file-digest')).toContain(digestOf({ ...INVOICE, total: 13 }).slice(-64));

  await press(view, 'openCanonicalForm');
  await editor.activeTab.filter({ hasText: 'altered.canonical.json' }).waitFor();
  await expectText(activeText(editor)).toBe('{"customer":"alice","total":13}');
});

test('a response that nothing binds can be compared with a chosen file', async () => {
  const { editor } = shared;
  await editor.contextMenu('altered.json', VERIFY);
  await expectText(editor.quickInput).toContain('Found no receipt that binds altered.json');
  await editor.pick('calls.audit-pack.json');
  await expectResult('altered.json', 'mismatch');
});

test('a selection in a text editor is a response', async () => {
  const { editor } = shared;
  await editor.openFile('notes.txt');
  await activeText(editor).getByText('closed').click();
  await editor.page.keyboard.press('Home');
  await editor.page.keyboard.press('Shift+End');
  await textMenu(editor, 'closed', VERIFY);
  const view = await expectResult('selection in notes.txt', 'match');
  await expectText(view.getByTestId('receipts')).toContain('get_ticket');
});

test('unsaved changes count', async () => {
  const { editor } = shared;
  await editor.openFile('altered.json');
  await activeToken(editor, '13').dblclick();
  await editor.page.keyboard.type('12');
  await textMenu(editor, 'alice', VERIFY);
  await expectResult('altered.json', 'match');

  await editor.runCommand('View: Close Editor');
  await editor.openFile('altered.json');
  await editor.runCommand('File: Revert File');
  await expectText(activeText(editor)).toContain('13');
});

test('from a row, a response of another call is a mismatch that names that call', async () => {
  const { editor } = shared;
  const timeline = await inspect(editor, 'calls.audit-pack.json');
  await rowsOf(timeline).filter({ hasText: 'get_ticket' }).click();
  await press(timeline, 'verifyResponse');
  await editor.pick('invoice.json');
  const view = await expectResult('invoice.json', 'mismatch');
  await expectText(view.getByTestId('others')).toContain('get_invoice');
});

test('a folder of responses shows what is matched, missing and unclaimed', async () => {
  const { editor } = shared;
  await editor.contextMenu(['saved', 'calls.audit-pack.json'], VERIFY);
  const view = await viewOf(editor, 'with responses');
  await expectText(rowsOf(view, '[data-response="matched"]')).toContain('get_invoice');
  await expectCount(rowsOf(view, '[data-response="missing"]')).toBe(1);
  await press(view, 'toggleProof');
  expect(await view.getByTestId('unclaimed').innerText()).toContain('stray.json');
});
