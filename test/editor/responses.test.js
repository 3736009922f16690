import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { Chain, packEntry, sealPack } from '../../scripts/mint/asqav';
import { createSigner, digestOf } from '../../scripts/mint/keys';
import { sha256Hex } from '../../src/core/bytes';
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
  typeAnswer,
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
  'changing.json': INVOICE,
  'invoice.json': INVOICE,
  'altered.json': { ...INVOICE, total: 13 },
  'notes.txt': `The tool said:\n${JSON.stringify(TICKET)}\nand stopped.\n`,
  'saved/call-1/response.json': INVOICE,
  'saved/call-2/response.json': { unrelated: true },
}));

async function expectResult(title, result) {
  const view = await viewOf(shared.editor, `Response: ${title}`);
  await expectAttribute(view.getByTestId('match'), 'data-result').toBe(result);
  return view;
}

test('the panel is green only while the file, its editor, the receipt and the trust store all bear it out', async () => {
  const { editor } = shared;
  const [path, pack] = [join(editor.folder, 'changing.json'), join(editor.folder, 'calls.audit-pack.json')];
  await editor.contextMenu('calls.audit-pack.json', VERIFY);
  await editor.pick('changing.json');
  const view = await expectResult('changing.json', 'match');
  const tone = () => expectAttribute(view.getByTestId('match'), 'data-tone');
  const result = () => expectAttribute(view.getByTestId('match'), 'data-result');
  await tone().toBe('warning');
  await press(view, 'trustCarriedKeys');
  await editor.answerDialog(/^Trust$/);
  await tone().toBe('good');

  writeFileSync(path, JSON.stringify({ ...INVOICE, total: 13 }));
  await result().toBe('mismatch');
  await expectCount(view.getByTestId('receipt-digest')).toBe(0);
  rmSync(path);
  await expectText(view.getByTestId('headline')).toContain('does not exist');
  writeFileSync(path, JSON.stringify(INVOICE, null, 2));
  await tone().toBe('good');

  const sealed = readFileSync(pack, 'utf8');
  writeFileSync(pack, sealed.replace('"receipt_count": 2', '"receipt_count": 3'));
  await expectText(view.getByTestId('headline')).toContain('seal');
  await tone().toBe('warning');
  writeFileSync(pack, sealed);
  await press(view, 'verifyAgain');
  await tone().toBe('good');
  await removeAllTrust(editor);
  await tone().toBe('warning');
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

test('a response that nothing binds can be compared with a chosen file, or with a pasted digest', async () => {
  const { editor } = shared;
  await editor.contextMenu('altered.json', VERIFY);
  await expectText(editor.quickInput).toContain('Found no receipt that binds altered.json');
  await editor.pick('calls.audit-pack.json');
  await expectResult('altered.json', 'mismatch');

  await editor.contextMenu('altered.json', VERIFY);
  await editor.pick('Paste a Digest');
  await typeAnswer(editor, 'Compare with a Digest', `sha256:${sha256Hex('{"total": 13, "customer": "alice"}')}`);
  const view = await expectResult('altered.json', 'match');
  await expectText(view.getByTestId('form')).toContain('json.dumps(value)');
  await expectText(view.getByTestId('fix')).toContain('rfc8785.dumps');
  await expectAttribute(view.getByTestId('match'), 'data-tone').toBe('warning');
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

test('unsaved changes count, in the panel and in a timeline, until they are discarded', async () => {
  const { editor } = shared;
  await editor.openFile('altered.json');
  await activeToken(editor, '13').dblclick();
  await editor.page.keyboard.type('12');
  await textMenu(editor, 'alice', VERIFY);
  const view = await expectResult('altered.json', 'match');
  await expectText(view.getByTestId('response')).toContain('unsaved');
  await press(view, 'openResponse');
  await activeToken(editor, '12').waitFor();
  await editor.runCommand('File: Revert File');
  await expectAttribute(view.getByTestId('match'), 'data-result').toBe('mismatch');

  await activeToken(editor, '13').dblclick();
  await editor.page.keyboard.type('12');
  await expectAttribute(view.getByTestId('match'), 'data-result').toBe('match');
  await editor.page.locator('.tab', { hasText: 'Response: altered.json' }).click();
  await viewOf(editor, 'Response: altered.json');
  await editor.runCommand('View: Close Editor');
  const timeline = await inspect(editor, 'calls.audit-pack.json');
  await press(timeline, 'addResponses');
  await editor.pick('altered.json');
  await expectCount(rowsOf(timeline, '[data-response="matched"]')).toBe(1);
  await editor.openFile('altered.json');
  await editor.runCommand('File: Revert File');
  const again = await inspect(editor, 'calls.audit-pack.json');
  await expectCount(rowsOf(again, '[data-response="missing"]')).toBe(2);
});

test('from the palette, a response of another call than the selected one is a mismatch that names that call', async () => {
  const { editor } = shared;
  const timeline = await inspect(editor, 'calls.audit-pack.json');
  await rowsOf(timeline).filter({ hasText: 'get_ticket' }).click();
  await timeline.locator('[data-action="verifyResponse"]').waitFor();
  await editor.runCommand(`Receipt Inspector: ${VERIFY}`);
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
  await view.getByTestId('unclaimed').getByText('call-2/response.json').click();
  await expectText(activeText(editor)).toContain('unrelated');
});
