import { sha256Hex } from '../bytes';
import { groupBy } from '../collections';
import { Inspector, type Inspection } from '../inspection/inspector';
import { sourceAtPath } from '../json/positions';
import { InputError } from '../limits';
import { checksOf, type Entry } from '../model/evidence';
import { isProblem, worse, type Check, type Verdict } from '../model/verdict';
import { Reader } from '../sources/source';
import type { Item } from '../timeline/items';
import { thumbprintOf } from '../verify/knownChains';

/** The signed receipts behind some rows, and those that hand trust on to their keys, in the order of their files. */
export function receiptsBehind(items: readonly Item[], { chains, entries }: Inspection): Entry[] {
  const chosen = new Set(items.flatMap((item) => (item.check ? [] : item.entries)));
  const entryAt = (position: number): Entry => entries[position]?.copyOf ?? (entries[position] as Entry);
  for (const { stretches } of [...chosen].some(({ signer }) => signer?.isEndorsed) ? chains : []) {
    const chain = stretches.flatMap(({ records }) => records.map(({ position }) => entryAt(position)));
    const last = chain.findLastIndex((entry) => entry.signer?.isEndorsed && chosen.has(entry));
    for (const [at, entry] of chain.slice(0, Math.max(0, last)).entries())
      if (thumbprintOf(entry) !== thumbprintOf(chain[at + 1] as Entry)) chosen.add(entry);
  }
  return [...chosen].filter(({ summary }) => summary?.signing === 'signed').sort((a, b) => a.position - b.position);
}

/** Each receipt's own bytes, as they were checked: one after another or, with `asList`, in a JSON array. */
export function* excerptOf(receipts: readonly Entry[], asList: boolean): Generator<string | Uint8Array> {
  let separator = asList ? '[\n' : '';
  for (const [file, entries] of groupBy(receipts, (entry) => entry.file)) {
    const reader = new Reader(file.source);
    try {
      for (const { start, end, hash, summary } of entries) {
        const record = reader.read(start, end);
        if (sha256Hex(record) !== hash) throw new InputError(`${file.label} has changed since it was verified`);
        // What lies around a receipt is unsigned, may hold a response, and may link to records that are left out.
        const path = summary?.path ?? summary?.standsAloneAt;
        const inner = path && sourceAtPath(record.toString(), path);
        yield Buffer.concat([Buffer.from(separator), inner ? Buffer.from(inner) : record]);
        separator = asList ? ',\n' : '\n';
      }
    } finally {
      reader.close();
    }
  }
  yield asList ? '\n]\n' : '\n';
}

/** Verifies an excerpt as its reader will. `harm` is the check that makes it look worse there than its receipts are. */
export async function verifyExcerpt(
  path: string,
  receipts: readonly Entry[],
  { trust }: Inspection,
  signal?: AbortSignal,
): Promise<{ verdict: Verdict; harm?: Check }> {
  const here = receipts.reduce<Verdict>((worst, { verdict }) => worse(worst, verdict), 'verified');
  const inspector = new Inspector();
  try {
    const { verdict, checks, entries } = await inspector.inspect({ inputs: [{ path }], allowGaps: true }, trust, {
      signal,
    });
    // Keys that only came with the evidence stay behind, which is no harm of the excerpt's.
    if (verdict === here || (verdict !== 'invalid' && here !== 'verified')) return { verdict };
    const found = [...checks, ...entries.flatMap(checksOf)];
    const harm =
      found.find(({ state }) => state === 'fail') ??
      found.find(isProblem) ??
      found.find(({ code, state }) => code === 'key_trust' && state === 'note');
    return { verdict, harm };
  } finally {
    inspector.close();
  }
}
