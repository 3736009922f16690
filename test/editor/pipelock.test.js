import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { createSigner } from '../../scripts/mint/keys';
import { PipelockLog } from '../../scripts/mint/pipelock';
import { expectCount, expectText, expectVerdict, inspect, rowsOf, useEditor } from './steps.js';

const NAME = 'evidence-proxy-0.jsonl';
const log = new PipelockLog(createSigner('pipelock', { algorithm: 'Ed25519' }));
log.open();
log.next({ redaction: { total_redactions: 2, by_class: { api_key: 1, email: 1 } } });
log.evidence();
log.append('decision', { layer: 'core_dlp', verdict: 'block' });
const blocked = { verdict: 'block', target: 'https://collector.example.com/upload' };
log.next({ ...blocked, layer: 'core_dlp', pattern: 'AWS Access ID' });
log.evidence({ ...blocked, rule_id: 'AWS Access ID' });
log.close();
log.checkpoint();

const shared = useEditor(() => ({ [NAME]: log.text }));

test('a Pipelock log has one row for each call, tells what blocked it, and shows an edit', async () => {
  const { editor } = shared;
  const view = await inspect(editor, NAME);
  await expectVerdict(view).toBe('self-consistent');
  await expectCount(rowsOf(view, '[data-kind="call"]')).toBe(2);
  await rowsOf(view).filter({ hasText: 'collector.example.com' }).click();
  await expectText(view.getByTestId('answer')).toMatch(/blocked .* at “core_dlp”: “AWS Access ID”/);
  await rowsOf(view).filter({ hasText: 'api.example.com' }).click();
  await expectText(view.getByTestId('detail')).toContain('api_key');

  writeFileSync(join(editor.folder, NAME), log.text.replace('made-up decision', 'nothing happened'));
  await expectVerdict(view).toBe('invalid');
});
