import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Chain, commitmentOf } from '../../scripts/mint/asqav';
import { createSigner, keySet } from '../../scripts/mint/keys';
import { bitcoinProof, createAuthority } from '../../scripts/mint/timestamps';
import { jsonLines } from '../support/scratch.js';
import { expectText, expectVerdict, inspect, removeAllTrust, useEditor } from './steps.js';

const signer = createSigner('proven time');
const chain = new Chain(signer);
const [stamped, mined, bare] = ['stamped', 'mined', 'bare'].map((tool_name) => chain.next({ tool_name }));
const later = new Date(Date.parse(bare.payload.issued_at) + 60_000);
const authority = createAuthority('Example Time Authority');
const token = authority.stamp(commitmentOf(stamped), later);
const proof = bitcoinProof(commitmentOf(mined), 900_000, later);

const shared = useEditor(() => ({
  'log.jsonl': jsonLines([
    { ...stamped, anchors: [{ type: 'rfc3161', value: token }] },
    { ...mined, anchors: [{ type: 'opentimestamps', value: proof.value }] },
    bare,
  ]),
  'jwks.json': keySet(signer),
  'time/authority.pem': authority.pem,
  'time/headers.json': proof.headers,
}));

test('a trusted authority and a trusted block header each prove a time, and neither changes the verdict', async () => {
  const { editor } = shared;
  const view = await inspect(editor, 'log.jsonl');
  const provenTime = () => expectText(view.getByTestId('fact').filter({ hasText: 'Proven time' }));
  const trust = async (name) => {
    await editor.runCommand('Receipt Inspector: Trust a Timestamp Authority or Bitcoin Headers');
    await editor.chooseFile(join(editor.folder, 'time', name));
    return editor.answerDialog(/^Trust$/);
  };
  await provenTime().toContain('0 of 3');

  expect(await trust('authority.pem')).toContain('Example Time Authority');
  await provenTime().toContain('1 of 3');
  expect(await trust('headers.json')).toContain(proof.headers[900_000].hash);
  await provenTime().toContain('2 of 3');
  await expectVerdict(view).toBe('self-consistent');

  await removeAllTrust(editor);
  await provenTime().toContain('0 of 3');
});
