import type { Inspection } from '../core/inspection/inspector';
import { INLINE, type Runner } from '../core/inspection/pool';
import { labelOf, responseFrom } from '../core/intake/inputs';
import { InputError } from '../core/limits';
import { hasherOf, matchResponse, type Against, type Hasher } from '../core/match/matchResponse';
import { Pace } from '../core/pace';
import type { Candidate } from '../core/responses/candidates';
import { settles, type HashedResponse } from '../core/responses/compare';
import { claimsOf, DigestIndex } from '../core/responses/digestIndex';
import { pathOf, type Source } from '../core/sources/source';
import type { Timeline } from '../core/timeline/timeline';
import type { CallOptions, Handlers } from '../peer';
import type { Input } from '../protocol';
import { classify } from './inputKind';
import type { MatchEngineApi, MatchTarget } from './matchProtocol';
import { LARGEST_SHOWN } from './places';
import { GuardedInspector } from './memory';
import type { EngineServices } from './session';
import { whenChanged } from './whenChanged';

const SMALL_BYTES = 64 * 1024;

export function matchHandlers(
  services: EngineServices,
  timelineOf: (session: number) => Promise<Timeline>,
): Handlers<MatchEngineApi> {
  const runnerFor = ({ size }: Source): Runner => (size > SMALL_BYTES ? services.pool : INLINE);
  /** The latest response, so that a search, a picker and a change of trust do not each read it again. */
  let latest: { version: string; hashed: HashedResponse } | undefined;
  const versionOf = (input: Input, source: Source): string =>
    'path' in input ? `file ${source.stamp} ${input.path}` : `text ${input.text}`;

  function rememberingHasher(input: Input, source: Source, options: CallOptions): Hasher {
    const version = versionOf(input, source);
    return async (wanted) => {
      const known = latest?.version === version ? latest.hashed : undefined;
      if (known && (known.mismatch ?? known.candidates.some((candidate) => settles(candidate, wanted)))) return known;
      const hashed = await hasherOf(source, runnerFor(source), options)(wanted);
      latest = { version, hashed };
      return hashed;
    };
  }

  async function resolve({ sessions, row, digest }: MatchTarget): Promise<Against> {
    const timelines = await Promise.all(sessions.map(timelineOf));
    const chosen = row === undefined ? undefined : timelines[0]?.find(row)?.entries;
    if (row !== undefined && !chosen) throw new InputError('The receipt that you chose is no longer in its file.');
    return { inspections: timelines.map(({ inspection }) => inspection), chosen, digest };
  }

  async function findReceipts(candidates: Candidate[], sessions: number[], paths: string[], options: CallOptions) {
    const settled = await Promise.allSettled(sessions.map(timelineOf));
    const open = settled.map((result) => (result.status === 'fulfilled' ? result.value.inspection : undefined));
    const searched = new Set(open.flatMap((inspection) => (inspection ? pathsIn(inspection) : [])));
    const request = { digests: candidates.map(({ digest }) => digest), paths: paths.filter((p) => !searched.has(p)) };
    const mentions = await services.pool.run('findMentions', request, options);
    const holdingReceipts: string[] = [];
    for (const path of mentions.paths) if ((await classify({ path })) !== 'other') holdingReceipts.push(path);
    return {
      paths: holdingReceipts,
      unsearched: mentions.unsearched,
      sessions: sessions.filter((_, at) => open[at] && indexOf(open[at]).pair(candidates).length > 0),
    };
  }

  return {
    async classify({ inputs }, { signal }) {
      const [pace, kinds] = [new Pace(signal), [] as ReturnType<MatchEngineApi['classify']>];
      for (const input of inputs) {
        kinds.push(await classify(input));
        if (pace.due) await pace.rest();
      }
      return kinds;
    },

    async findBound({ inputs }, { signal }) {
      const inspector = new GuardedInspector(services.pool);
      try {
        const { roles } = await inspector.inspect({ inputs }, services.trust(), { signal });
        const bound = new Set(roles.filter(({ role }) => role === 'bound').map(({ source }) => source.name));
        return inputs.map((input) => bound.has('path' in input ? input.path : input.name));
      } finally {
        inspector.close();
      }
    },

    async match({ response, against, limit, isAfresh }, options) {
      if (isAfresh) latest = undefined;
      const receipts = await resolve(against);
      const source = responseFrom(response);
      return (await matchResponse(labelOf(source), receipts, rememberingHasher(response, source, options), limit))
        .answer;
    },

    async search({ response, sessions, paths }, options) {
      const source = responseFrom(response);
      // To try every form of a large file takes seconds, and the usual forms mostly find its receipt.
      const [usual] =
        source.size > SMALL_BYTES ? await services.pool.run('digest', { sources: [source] }, options) : [];
      if (Array.isArray(usual)) {
        latest = { version: versionOf(response, source), hashed: { candidates: usual } };
        const found = await findReceipts(usual, sessions, paths, options);
        if (found.sessions.length + found.paths.length > 0) return found;
      }
      const { candidates } = await rememberingHasher(response, source, options)(new Map());
      return findReceipts(candidates, sessions, paths, options);
    },

    whenChanged: ({ path }, { signal }) => whenChanged(path, signal),

    canonicalForm({ response }, options) {
      const source = responseFrom(response);
      if (source.size > LARGEST_SHOWN)
        throw new InputError('The form that was hashed is shown only for files up to 20 MiB.');
      return runnerFor(source).run('canonicalText', { source }, options);
    },
  };
}

function indexOf({ entries, companions }: Inspection): DigestIndex {
  return new DigestIndex([...entries, ...companions].flatMap(claimsOf));
}

function pathsIn({ files, named }: Inspection): (string | undefined)[] {
  return [...files.map(({ source }) => source), ...named].map(pathOf);
}
