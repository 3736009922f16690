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

export function readTrustFile<Kind extends keyof Trust>(path: string, kind: Kind): Trust[Kind] {
  return naming(path, (source) => READERS[kind](source) as Trust[Kind]);
}

/** Tells keys, certificates and block headers apart by their content. */
export function readAnyTrustFile(path: string): Trust {
  const head = asciiOf(naming(path, headOf));
  const isCertificate = head.includes('-----BEGIN CERTIFICATE') || head.startsWith('\x30\x82');
  const kind =
    /"merkle_root"/.test(head) && !/"receipts"/.test(head)
      ? 'headers'
      : isCertificate && !/^\W*\{/.test(head)
        ? 'authorities'
        : 'keys';
  return { keys: [], authorities: [], headers: [], [kind]: readTrustFile(path, kind) };
}

function naming<T>(path: string, read: (source: Source) => T): T {
  try {
    return read(sourceOf({ path }));
  } catch (error) {
    throw new InputError(`${labelOf({ path })} cannot be trusted: ${causeOf(error)}.`);
  }
}
