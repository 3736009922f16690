import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { Chain } from '../../scripts/mint/asqav';
import { createSigner, keySet } from '../../scripts/mint/keys';
import { holdThreads } from '../engine/holdThreads.js';
import { jsonLines } from '../support/scratch.js';
import { expectAttribute, expectCount, expectText, expectVerdict, inspect, press, rowsOf, useEditor } from './steps.js';

/** More than the first jobs of all the threads. */
const RECEIPTS = 2000;

const signer = createSigner('cancel');
const receipt = new Chain(signer).next();
// A forgery is quick to make, and as slow to check as a sound receipt.
const forgery = (index) => ({ ...receipt, payload: { ...receipt.payload, tool_name: `tool_${index}` } });

const shared = useEditor(() => ({
  'long.jsonl': jsonLines(Array.from({ length: RECEIPTS }, (_, index) => forgery(index))),
  'jwks.json': keySet(signer),
}));

test('Search works on the rows so far, Cancel leaves no verdict, and Verify Again starts afresh', async () => {
  const { editor } = shared;
  const release = holdThreads(join(editor.extension, 'dist'));
  const view = await inspect(editor, 'long.jsonl');
  await rowsOf(view).first().waitFor();
  const search = view.getByRole('textbox');
  await search.fill('tool_1999');
  await expectText(view.getByTestId('total')).toBe('0 matching rows so far');
  await search.fill('tool_0');
  await expectText(view.getByTestId('total')).toBe('1 matching row so far');
  await expectText(rowsOf(view)).toContain('tool_0');
  await search.fill('');
  await press(view, 'cancel');
  await expectAttribute(view.getByTestId('verdict'), 'data-state').toBe('cancelled');
  await expectVerdict(view).toBeNull();
  await expectText(view.getByTestId('headline')).toContain('cancelled');
  await expectCount(view.getByTestId('progress')).toBe(0);
  await expectCount(rowsOf(view, '[data-verdict]')).toBe(0);

  release();
  writeFileSync(join(editor.folder, 'long.jsonl'), jsonLines([receipt]));
  await press(view, 'verifyAgain');
  await expectVerdict(view).toBe('self-consistent');
});
