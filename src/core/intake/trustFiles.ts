import { readAuthorities, readBlockHeaders } from '../anchors/timeSources';
import { startsAsUtf16 } from '../bytes';
import { InputError, LIMITS } from '../limits';
import { causeOf, readRange, type Source } from '../sources/source';
import { readKeyFile, readText } from './carriedKeys';
import { labelOf, sourceOf } from './inputs';
import type { Trust } from '../inspection/inspector';
import { asciiOf, headOf } from './quickTests';

const READERS = {
  keys: (source: Source) => readKeyFile(readText(source)),
  authorities: (source: Source) =>
    readAuthorities(
      startsAsUtf16(headOf(source)) ? Buffer.from(readText(source)) : readRange(source, 0, LIMITS.receiptBytes),
    ),
  headers: (source: Source) => readBlockHeaders(readText(source)),
};

type TrustKind = keyof typeof READERS;

const ACCEPTED: Record<TrustKind, string> = {
  keys: 'A key file is a JWK Set, one JWK, a pack with its keys, or a public key in PEM, base64 or hex.',
  authorities: 'A timestamp authority is given by its certificate or public key, in PEM or DER.',
  headers: 'Block headers are JSON, as { "HEIGHT": { "hash", "merkle_root", "time" } }.',
};

export function readTrustFile<Kind extends TrustKind>(path: string, kind: Kind): Trust[Kind] {
  const source = naming(path, '', () => sourceOf({ path }));
  return naming(path, ` ${ACCEPTED[kind]}`, () => READERS[kind](source) as Trust[Kind]);
}

/** The user says whether keys or a source of time are wanted, since a bare public key could be either. */
export function readWantedTrust(path: string, wanted: 'keys' | 'time'): Trust {
  const isHeaders = (): boolean => /"merkle_?root"/.test(asciiOf(naming(path, '', () => headOf(sourceOf({ path })))));
  const kind = wanted === 'keys' ? 'keys' : isHeaders() ? 'headers' : 'authorities';
  return { keys: [], authorities: [], headers: [], [kind]: readTrustFile(path, kind) };
}

function naming<T>(path: string, advice: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new InputError(`${labelOf({ path })} cannot be trusted: ${causeOf(error)}.${advice}`);
  }
}
