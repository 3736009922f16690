import { statSync } from 'node:fs';
import { baseline, verify } from '../support/processes.mjs';
import { interleave } from '../support/sampling.mjs';
import { atMost, count, FILE_SIZE, ratioAtMost } from '../support/table.mjs';
import { withStall } from './stalls.mjs';
import { openTimeline, restart, vsixPath, withEditor } from './window.mjs';

const [SINGLE, PACK] = ['single.audit-pack.json', 'medium.audit-pack.json'];

export async function measureOpening(bench) {
  const { inputs, sizes, table, runs } = bench;
  const [single, input] = [await inputs.get('receipts', 1), await inputs.get('receipts', sizes.medium)];
  const files = { [SINGLE]: single.pack, [PACK]: input.pack };
  const { cold, warm, one, cli, reference } = await withEditor({ files, keys: input.keys }, (editor) =>
    interleave(runs, {
      async cold() {
        await restart(editor);
        const figures = await withStall(editor, () => openTimeline(editor, PACK, input.size));
        return { ...figures, activation: await activationTime(editor) };
      },
      warm: () => openAndClose(editor, PACK, input.size),
      one: () => openAndClose(editor, SINGLE, 1),
      cli: () => verify(bench, input.pack, input),
      reference: () => baseline(input.pack, input),
    }),
  );

  const pack = `Editor, pack of ${count(input.size)}`;
  const firstRows = { against: ['baseline', reference.ms], target: ratioAtMost(0.1) };
  const whole = { against: ['`verify`', cli.ms], target: ratioAtMost(1.2) };
  table.add(`${pack}: click to first rows, new window`, cold.firstRows, firstRows);
  table.add(`${pack}: click to first rows, extension active`, warm.firstRows, firstRows);
  table.add(`${pack}: click to verdict, new window`, cold.whole, whole);
  table.add(`${pack}: click to verdict, extension active`, warm.whole, whole);
  table.add(`${pack}: longest stall of the host, with activation`, cold.stall, { target: atMost(50) });
  table.add('Editor, pack of one: click to verdict, extension active', one.whole);
  table.add('Activation', cold.activation, { target: atMost(50) });
  table.add('Size of the `.vsix`', statSync(await vsixPath()).size, { unit: FILE_SIZE, target: atMost(4e6) });
}

async function openAndClose(editor, name, size) {
  const figures = await openTimeline(editor, name, size);
  await editor.closeAllEditors();
  return figures;
}

/** VS Code's own figure: loading the code, and the call of `activate`. */
async function activationTime(editor) {
  await editor.runCommand('Developer: Show Running Extensions');
  const row = editor.page.locator('.runtime-extensions-editor .monaco-list-row', { hasText: 'Receipt Inspector' });
  const text = await row.locator('.activation-time').innerText();
  await editor.closeAllEditors();
  return Number(/(\d+)\s*ms/.exec(text)[1]);
}
