import { randomUUID } from 'node:crypto';
import { createWriteStream, existsSync, renameSync, rmSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { sourceOf } from '../intake/inputs';
import type { Inspection } from '../inspection/inspector';
import { isOwnReport } from '../intake/quickTests';
import { InputError } from '../limits';
import { Pace } from '../pace';
import { causeOf } from '../sources/source';
import { visible } from '../text/visible';
import { htmlReport } from './html';
import { verifyJson } from './json';
import { provenanceOf } from './provenance';
import { summarise } from './summary';

/** Writes JSON if the path ends in `.json`, and otherwise HTML. It replaces an earlier report, and no other file. */
export async function writeReport(
  inspection: Inspection,
  path: string,
  trustedBecause: string,
  signal?: AbortSignal,
): Promise<void> {
  const temporary = `${path}.${randomUUID()}.tmp`;
  try {
    const existing = existsSync(path) ? sourceOf({ path }) : undefined;
    if (existing?.size && !isOwnReport(existing)) throw new InputError('a file that is not a report is there already');
    const summary = summarise(inspection);
    const { tool, ...provenance } = await provenanceOf(inspection, trustedBecause, new Pace(signal));
    const pieces = /\.json$/i.test(path)
      ? verifyJson(inspection, summary, {
          report: tool,
          ...provenance,
          unclaimedFiles: inspection.coverage.unclaimed.map(({ label }) => label),
        })
      : htmlReport(inspection, summary, { tool, ...provenance });
    await pipeline(inChunks(pieces), createWriteStream(temporary, { flags: 'wx' }), { signal });
    renameSync(temporary, path);
  } catch (error) {
    if (existsSync(temporary)) rmSync(temporary);
    throw new InputError(
      `The report cannot be written to ${visible(path)}: ${causeOf(error).replace('it does not exist', 'its folder does not exist')}.`,
    );
  }
}

/** A write for each of a million small pieces would take longer than making them. */
export function* inChunks(pieces: Iterable<string>): Generator<string> {
  let chunk = '';
  for (const piece of pieces) {
    if ((chunk += piece).length < 65_536) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}
