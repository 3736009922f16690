// Replaying an edited Cedar policy on a hook server's log, in which no two calls have the same arguments.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '../../../scripts/support/temporary.mjs';
import { runCli } from '../support/processes.mjs';
import { interleave } from '../support/sampling.mjs';
import { atMost, count } from '../support/table.mjs';
import { withEngine } from './driver.mjs';

const rule = (tool, member, pattern) =>
  `forbid (principal, action == Action::"MCP::Tool::call", resource == Tool::"${tool}")\nwhen { context.input.${member} like "${pattern}" };\n`;
const policyWith = (pattern) =>
  [
    'permit (principal, action, resource);\n',
    rule('Bash', 'command', pattern),
    rule('Bash', 'command', '*sudo *'),
    rule('Read', 'file_path', '*.env'),
  ].join('\n');
const [RECORDED, EDITED] = [policyWith('rm -rf *'), policyWith('rm -rf /*')];

/** Half of the calls meet the edited rule, so both policies are evaluated on them. It frees one call in ten. */
function writeGateway({ mint, seed }, size) {
  const folder = temporaryFolder();
  const signer = mint.createSigner(`replay ${seed}`, { algorithm: 'Ed25519' });
  const log = new mint.ActaLog(signer);
  const policy_digest = mint.policyDigestOf({ 'a.cedar': RECORDED });
  const denial = { decision: 'deny', reason: 'cedar_deny: {"reason":["policy1"],"errors":[]}' };
  const calls = Array.from({ length: size }, (_, at) => {
    const command = at % 10 === 0 ? `rm -rf build/${at}` : `npm test -- case-${at}`;
    const [tool, input] = at % 2 === 0 ? ['Bash', { command }] : ['Read', { file_path: `src/module${at}.ts` }];
    const { event, members } = mint.hookCall(`toolu_${at}`, tool, input);
    return { event, receipt: log.next({ ...members, policy_digest, ...(at % 10 === 0 && denial) }) };
  });
  const save = (name, text) => (writeFileSync(join(folder, name), text), join(folder, name));
  const lines = (member) => calls.map((call) => `${JSON.stringify(call[member])}\n`).join('');
  mkdirSync(join(folder, 'cedar'));
  return {
    files: [save('receipts.jsonl', lines('receipt')), save('events.jsonl', lines('event'))],
    keys: save('keys.json', JSON.stringify(mint.actaKeySet(signer))),
    recorded: save('cedar/a.cedar', RECORDED),
    edited: save('edited.txt', EDITED),
    freed: Math.ceil(size / 10),
  };
}

export async function measureReplay(bench) {
  const { dist, inputs, sizes, table, runs } = bench;
  const { files, keys, recorded, edited, freed } = writeGateway(inputs, sizes.medium);
  const summary = `${count(freed)} of ${count(sizes.medium)} recorded calls would be decided differently.`;
  const command = (name, words, ...flags) =>
    runCli(bench, [name, ...files, '--keys', keys, ...flags], { check: (output) => assert.ok(output.includes(words)) });
  const { inEditor, replay, verify } = await interleave(runs, {
    inEditor: () =>
      withEngine(dist, async (engine) => {
        await engine.open({ inputs: files.map((path) => ({ path })) }).done;
        const start = performance.now();
        const answer = await engine.call('replay', { path: recorded, unsaved: [{ path: recorded, text: EDITED }] });
        assert.equal(answer.summary, summary);
        return { ms: performance.now() - start };
      }),
    replay: () => command('replay', summary, '--policy', edited),
    verify: () => command('verify', 'VERIFIED'),
  });
  const calls = `${count(sizes.medium)} calls`;
  table.add(`Replay of ${calls} in an open timeline`, inEditor.ms, { target: atMost(2000) });
  table.add(`\`replay\`, ${calls}, with their signatures`, replay.ms, { against: ['`verify`', verify.ms] });
}
