import { lstatSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { decodeText } from '../bytes';
import { uniqueBy } from '../collections';
import type { PublicKey } from '../keys/key';
import { KEY_FILE_LAYOUTS } from '../formats';
import { readRecord } from '../formats/readRecord';
import { tryParseJson } from '../json/parse';
import { keyMembersOf, parseKeyFile } from '../keys/keyFile';
import { InputError, LIMITS } from '../limits';
import { entriesOf } from '../sources/folder';
import { fileSource, readRange, unlessUnreadable, type Source } from '../sources/source';
import { asciiOf, headOf } from './quickTests';
import { hasSignatureMember, memberPattern } from '../text/signatureMembers';

export function readText(source: Source): string {
  if (source.size > LIMITS.documentBytes) throw new InputError('it is larger than the limit of 256 MiB');
  const text = decodeText(readRange(source));
  if (text === undefined || text.includes('\0'))
    throw new InputError('it is not text in UTF-8, or in UTF-16 with a byte order mark');
  if (text.trim() === '') throw new InputError('it is empty');
  return text;
}

const LARGEST_CARRIED = 32 * 1024 * 1024;

const KEY_MEMBER = new RegExp(
  memberPattern(
    ['keys', 'kty', ...keyMembersOf(KEY_FILE_LAYOUTS), ...KEY_FILE_LAYOUTS.flatMap(({ marker }) => marker ?? [])].join(
      '|',
    ),
  ),
);
const LARGEST_BARE = 8 * 1024;

export function readKeyFile(text: string): PublicKey[] {
  return parseKeyFile(text, KEY_FILE_LAYOUTS);
}

/** Empty unless the file holds keys and their descriptions, and nothing that is or may be evidence. */
export function keysOf(source: Source, head?: Buffer): PublicKey[] {
  return unlessUnreadable([], () => {
    const start = asciiOf(head ?? headOf(source));
    const mayBeKeys = KEY_MEMBER.test(start) || (source.size <= LARGEST_BARE && !/[{[]/.test(start));
    if (source.size > LARGEST_CARRIED || !mayBeKeys || hasSignatureMember(start)) return [];
    const text = readText(source);
    if (hasSignatureMember(text) || text.includes('"receipts"')) return [];
    const document = tryParseJson(text);
    return document && readRecord(document, 0)?.kind === 'receipt' ? [] : readKeyFile(text);
  });
}

const LISTED = 20_000;
const OPENED = 256;

/** The keys in files beside the evidence, or in a `keys` folder there. In a crowded folder, likely names go first. */
export function keysBeside(paths: readonly string[]): PublicKey[] {
  const isLikely = (path: string): number => Number(/(key|jwk|signer|pub)[^\\/]*$|[\\/]keys[\\/][^\\/]*$/i.test(path));
  return uniqueBy(paths.map(keyFoldersBeside), ([folder]) => folder).flatMap((folders) =>
    folders
      .flatMap(filesIn)
      .sort()
      .sort((a, b) => isLikely(b) - isLikely(a))
      .slice(0, OPENED)
      .flatMap((path) =>
        unlessUnreadable([], () => {
          const stats = lstatSync(path);
          return stats.isFile() ? keysOf(fileSource(path, stats)) : [];
        }),
      ),
  );
}

export function keyFoldersBeside(path: string): string[] {
  const folder = dirname(resolve(path));
  return [folder, join(folder, 'keys')];
}

function filesIn(folder: string): string[] {
  const paths: string[] = [];
  return unlessUnreadable(paths, () => {
    for (const entry of entriesOf(folder)) {
      if (entry.isFile() && paths.push(join(folder, entry.name)) === LISTED) break;
    }
    return paths;
  });
}
