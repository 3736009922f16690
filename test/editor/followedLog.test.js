import { appendFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ActaLog } from '../../scripts/mint/acta';
import { jsonLines } from '../support/scratch';
import { signer } from '../support/story';
import { expectCount, expectText, expectVerdict, press, rowsOf, useEditor } from './steps.js';

const shared = useEditor(() => ({ 'receipts.jsonl': '' }));

test('a log is followed from its creation, through new denials, to its rotation', async () => {
  const { editor } = shared;
  const [log, path] = [new ActaLog(signer), join(editor.folder, 'receipts.jsonl')];
  const allowed = (count) => jsonLines(Array.from({ length: count }, () => log.next()));
  const denied = (tool_name) => jsonLines([log.next({ tool_name, decision: 'deny', reason: 'policy_deny' })]);
  await editor.openFile('receipts.jsonl');
  const view = await editor.webview();
  const [cue, selected] = [view.getByTestId('new-denials'), rowsOf(view, '[aria-selected="true"]')];
  await expectText(view.getByTestId('verdict')).toBe('Empty');

  appendFileSync(path, allowed(60));
  await expectText(view.getByTestId('total')).toBe('60 rows');
  await view.getByRole('textbox').fill('read_file');
  appendFileSync(path, denied('drop_table') + allowed(30) + denied('wipe_disk'));
  await expectText(cue).toContain('2 New Denials');
  await press(view, 'showNewDenial');
  await expectText(selected).toContain('drop_table');
  await expectText(cue).toContain('1 New Denial');

  const line = allowed(1);
  appendFileSync(path, line.slice(0, 200));
  await expectVerdict(view).toBe('unverifiable');
  expect(await view.getByTestId('advice').innerText()).toContain('still being written');
  appendFileSync(path, line.slice(200));
  await expectVerdict(view).toBe('self-consistent');
  await press(view, 'dismissNewDenials');
  await expectCount(cue).toBe(0);

  renameSync(path, `${path}.1`);
  writeFileSync(path, allowed(1));
  await expectText(view.getByTestId('total')).toBe('1 row');
  await expectText(view.getByTestId('detail')).toContain('no longer in the evidence');
  await expectCount(selected).toBe(0);
});
