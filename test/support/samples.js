import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const SAMPLES = fileURLToPath(new URL('../../../shared/samples', import.meta.url));

/** Other people's files, read in place. Tests that need them skip without them, except under `.ci/run`. */
export const hasSamples = existsSync(SAMPLES);
if (!hasSamples && process.env.REQUIRE_SAMPLES) throw new Error(`The samples are missing from ${SAMPLES}`);

export const sample = (...path) => join(SAMPLES, ...path);
export const sampleText = (...path) => readFileSync(sample(...path), 'utf8');
export const sampleJson = (...path) => JSON.parse(sampleText(...path));

/** A table for `test.each`. Without the samples it has one row, so that the skip shows. */
export const sampleCases = (path, pick = (cases) => cases) => (hasSamples ? pick(sampleJson(path)) : [{}]);
