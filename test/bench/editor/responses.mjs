import assert from 'node:assert/strict';
import { digestBaseline } from '../support/processes.mjs';
import { interleave } from '../support/sampling.mjs';
import { atMost, FILE_SIZE } from '../support/table.mjs';
import { withStall } from './stalls.mjs';
import { sinceClick, withEditor } from './window.mjs';

export async function measureResponses({ inputs, scaled, table, runs }) {
  const cases = [await inputs.get('jsonResponse', 1000), await inputs.get('jsonResponse', scaled(12e6))];
  const nameOf = ({ size }, role) => `${size}.${role}.json`;
  const files = Object.fromEntries(
    cases.flatMap((input) => ['receipt', 'response', 'altered'].map((role) => [nameOf(input, role), input[role]])),
  );
  await withEditor({ files, keys: cases[0].keys }, async (editor) => {
    for (const input of cases) {
      const contender = (role, result) => () => compare(editor, nameOf(input, 'receipt'), nameOf(input, role), result);
      const { reference, ...ours } = await interleave(runs, {
        matching: contender('response', 'match'),
        altered: contender('altered', 'mismatch'),
        reference: () => digestBaseline(input),
      });
      const subject = `Editor, Verify Against Response, ${FILE_SIZE(input.size)} of JSON`;
      for (const [kind, { ms }] of Object.entries(ours)) {
        table.add(`${subject}, ${kind}`, ms, { against: ['parse, canonicalize, hash', reference.ms] });
      }
      const stall = Math.max(ours.matching.stall, ours.altered.stall);
      table.add(`${subject}: longest stall of the host`, stall, { target: atMost(50) });
    }
  });
}

/** From the click on the Explorer's menu to the answer, in a panel that has yet to be created. */
async function compare(editor, receipt, response, result) {
  const figures = await withStall(editor, async () => {
    await editor.contextMenu([receipt, response], 'Verify Against Response');
    await editor.activeTab.filter({ hasText: `Response: ${response}` }).waitFor();
    return { ms: await sinceClick(editor, 'match') };
  });
  const answer = (await editor.webview()).getByTestId('match');
  assert.equal(await answer.getAttribute('data-result'), result);
  assert.equal(await answer.getAttribute('data-tone'), result === 'match' ? 'good' : 'bad');
  await editor.closeAllEditors();
  return figures;
}
