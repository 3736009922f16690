import { describe, expect, test } from 'vitest';
import { inspect } from '../../support/inspect';
import { hasSamples, sample, sampleCases } from '../../support/samples';

const path = (name) => sample('more-formats', name);

describe.skipIf(!hasSamples)('the vectors of Agent Receipts, Pipelock and DSSE', () => {
  const cases = sampleCases('more-formats/cases.json');
  test.each(cases)('$files: $why', async ({ files, keys, verdict }) => {
    expect(verdict).toContain((await inspect(files.map(path), { keys: keys ? [path(keys)] : [] })).verdict);
  });
});
