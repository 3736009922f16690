import { sha256Hex } from '../bytes';
import { groupBy } from '../collections';
import { InputError } from '../limits';
import type { Entry } from '../model/evidence';
import { Reader } from '../sources/source';
import type { Item } from '../timeline/items';

/** The receipts behind some rows, each once, in the order of their files. */
export function receiptsBehind(items: readonly Item[]): Entry[] {
  const entries = new Set(items.flatMap(({ check, entries }) => (check ? [] : entries)));
  return [...entries].filter(({ summary }) => summary?.signing === 'signed').sort((a, b) => a.position - b.position);
}

/** Each receipt's own bytes, as they were checked: one after another or, with `asList`, in a JSON array. */
export function* excerptOf(receipts: readonly Entry[], asList: boolean): Generator<string | Uint8Array> {
  let separator = asList ? '[\n' : '';
  for (const [file, entries] of groupBy(receipts, (entry) => entry.file)) {
    const reader = new Reader(file.source);
    try {
      for (const { start, end, hash } of entries) {
        const bytes = reader.read(start, end);
        if (sha256Hex(bytes) !== hash) throw new InputError(`${file.label} has changed since it was verified`);
        yield Buffer.concat([Buffer.from(separator), bytes]);
        separator = asList ? ',\n' : '\n';
      }
    } finally {
      reader.close();
    }
  }
  yield asList ? '\n]\n' : '\n';
}
