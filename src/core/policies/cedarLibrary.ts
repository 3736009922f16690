/* eslint-disable @typescript-eslint/no-require-imports -- Only `require` is both lazy and synchronous. */
// The real Cedar engine. It is 4 MB of WebAssembly in a file of its own, loaded when a policy's rules are first needed.
import type * as Cedar from '@cedar-policy/cedar-wasm/nodejs';
import { visible } from '../text/visible';

/** Cedar refused a policy or a request. `offset` counts the UTF-8 bytes of the text that it was given. */
export class CedarError extends Error {
  constructor(
    message: string,
    readonly offset?: number,
  ) {
    super(visible(message, 300));
  }
}

/** Rules that are evaluated together. Sets with one `key` hold the same rules. */
export interface CedarSet {
  key: string;
  rules: Record<string, Cedar.Policy>;
}

export type CedarRequest = Omit<Cedar.StatefulAuthorizationCall, 'preparsedPolicySetId'>;

type Failure = { type: 'failure'; errors: Cedar.DetailedError[] };

/** Cedar keeps a parsed set until another takes its name, so the names are reused. */
const PARSED_SETS = 256;

let loaded: { library: typeof Cedar; setNames: Map<string, string> } | undefined;

function load(): NonNullable<typeof loaded> {
  const path = require.resolve('@cedar-policy/cedar-wasm/nodejs');
  Reflect.deleteProperty(require.cache, path);
  return { library: require(path) as typeof Cedar, setNames: new Map() };
}

export function askCedar<Answer extends { type: 'success' } | Failure>(
  ask: (library: typeof Cedar) => Answer,
): Exclude<Answer, Failure> {
  const { library } = (loaded ??= load());
  let answer: { type: 'success' } | Failure;
  try {
    answer = ask(library);
  } catch {
    // Deep nesting overflows the engine's stack and corrupts its memory, so the next question gets a new engine.
    loaded = undefined;
    throw new CedarError('the Cedar engine gave up on it');
  }
  if (answer.type === 'success') return answer as Exclude<Answer, Failure>;
  const [error] = answer.errors;
  throw new CedarError(error?.message ?? 'Cedar refused it', error?.sourceLocations?.[0]?.start);
}

export function authorize(set: CedarSet, request: CedarRequest): Cedar.Response {
  const preparsedPolicySetId = nameOfParsed(set);
  return askCedar((library) => library.statefulIsAuthorized({ ...request, preparsedPolicySetId })).response;
}

function nameOfParsed({ key, rules }: CedarSet): string {
  const { setNames } = (loaded ??= load());
  const known = setNames.get(key);
  if (known !== undefined) return known;
  if (setNames.size === PARSED_SETS) setNames.clear();
  const name = String(setNames.size);
  askCedar((library) => library.preparsePolicySet(name, { staticPolicies: rules }));
  setNames.set(key, name);
  return name;
}
