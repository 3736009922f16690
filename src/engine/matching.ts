import type { Entry } from '../core/model/evidence';
import { responseFrom } from '../core/intake/inputs';
import { Inspector, type Inspection } from '../core/inspection/inspector';
import { INLINE, type Runner } from '../core/inspection/pool';
import { InputError } from '../core/limits';
import { matchResponse } from '../core/match/matchResponse';
import { pathOf, type Source } from '../core/sources/source';
import type { CallOptions } from '../peer';
import type { Input, MatchAnswer } from '../protocol';
import type { Services } from './session';

const SHOWN = 20;
const SMALL_BYTES = 256 * 1024;

export function runnerFor({ size }: Source, { pool }: Services): Runner {
  return size > SMALL_BYTES ? pool : INLINE;
}

export async function compare(
  input: Input,
  inspections: Inspection[],
  chosen: Entry[] | undefined,
  services: Services,
  options: CallOptions,
): Promise<MatchAnswer> {
  const response = responseFrom(input);
  const answer = await matchResponse({ response, inspections, chosen }, runnerFor(response, services), options);
  return { ...answer, receipts: answer.receipts.slice(0, SHOWN), others: answer.others.slice(0, SHOWN) };
}

export async function inspectOnce(
  inputs: Input[],
  { pool, trust }: Services,
  { signal, onProgress }: CallOptions,
): Promise<Inspection> {
  const inspector = new Inspector(pool);
  try {
    return await inspector.inspect({ inputs }, trust(), {
      signal,
      onProgress: ({ done, total }) => onProgress?.(total && done / total),
    });
  } finally {
    inspector.close();
  }
}

/** Only the files that mention one of the response's digests are verified, each by itself. */
export async function search(
  input: Input,
  paths: string[],
  open: Inspection[],
  services: Services,
  options: CallOptions,
): Promise<MatchAnswer> {
  const response = responseFrom(input);
  const known = new Set([pathOf(response), ...open.flatMap(({ files }) => files.map(({ source }) => pathOf(source)))]);
  const unopened = paths.filter((path) => !known.has(path));
  const mentioning = await services.pool.run('findMentions', { response, paths: unopened }, options);
  const inspections = [...open];
  for (const path of mentioning) {
    const inspection = await inspectOnce([{ path }], services, options).catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error;
    });
    if (inspection) inspections.push(inspection);
  }
  const answer = await compare(input, inspections, undefined, services, options);
  if (answer.result !== 'mismatch' && answer.result !== 'no-digest') return answer;
  // Nobody said that this file belongs to any of them, so it is not called altered.
  const headline = 'No receipt in the open timelines or the workspace binds this file.';
  return { ...answer, result: 'no-digest', tone: 'neutral', headline, receipts: [] };
}
