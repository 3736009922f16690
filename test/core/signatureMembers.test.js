import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { hasSignatureMember } from '../../src/core/text/signatureMembers';
import { hasSamples, sampleText } from '../support/samples.js';

test
  .skipIf(!hasSamples)
  .each([
    'asqav/audit-pack-2026-10-11/pack.json',
    'asqav/asqav-01-genesis-permit/receipt.json',
    'asqav/asqav-05-hash-mode-prod/receipt.json',
    'asqav/client-merkle-bundle/bundle.json',
    'acta/protect-mcp-generated/audit-bundle.json',
    'acta/veritasacta-verify/run-receipts.jsonl',
  ])('%s goes to the engine', (path) => {
  expect(hasSignatureMember(sampleText(path))).toBe(true);
});

test.each(['tsconfig.json', 'package-lock.json'])('%s does not', (name) => {
  expect(hasSignatureMember(readFileSync(new URL(`../../${name}`, import.meta.url), 'utf8'))).toBe(false);
});
