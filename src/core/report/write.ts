import { realpathSync } from 'node:fs';
import { extname } from 'node:path';
import { excerptOf, receiptsBehind, verifyExcerpt } from '../audit/excerpt';
import type { Inspection } from '../inspection/inspector';
import { isOwnReport } from '../intake/quickTests';
import { InputError } from '../limits';
import type { Entry } from '../model/evidence';
import { isProblem, type Verdict } from '../model/verdict';
import { Pace } from '../pace';
import { asSaved, pathOf, readRange, unlessUnreadable } from '../sources/source';
import { cite, plural, visible } from '../text/visible';
import { buildItems, type Item } from '../timeline/items';
import { htmlReport } from './html';
import { verifyJson } from './json';
import { provenanceOf } from './provenance';
import { saveFile } from './saveFile';
import { summarise } from './summary';

export interface Writing {
  /** The timeline's rows, where they have been built already. */
  items?: readonly Item[];
  /** For the times in HTML and CSV. */
  zone?: string;
  signal?: AbortSignal;
}

const KINDS = new Map(Object.entries({ '': 'html', '.html': 'html', '.htm': 'html', '.json': 'json', '.csv': 'csv' }));

/** Throws an InputError for an ending that would promise another kind of file. */
export function reportKindOf(path: string): string {
  const kind = KINDS.get(extname(path).toLowerCase());
  if (kind) return kind;
  const advice = /\.pdf$/i.test(path) ? ' For a PDF, print the HTML report from a browser.' : '';
  throw new InputError(`A report’s name ends in .html, .json or .csv, not in ${cite(extname(path))}.${advice}`);
}

/** It replaces an earlier report, and no other file. */
export async function writeReport(inspection: Inspection, path: string, trustedBecause: string, how: Writing = {}) {
  const kind = reportKindOf(path);
  if (isBrokenBaseline(path, inspection)) {
    const why = 'that is the earlier report, which this evidence does not continue. Choose another name';
    throw new InputError(`The report cannot be written to ${visible(path)}: ${why}.`);
  }
  const { items = buildItems(inspection), zone, signal } = how;
  if (kind === 'csv') return writeCsv(inspection, items, path, how);
  const content = async () => {
    const summary = summarise(inspection);
    const provenance = await provenanceOf(inspection, trustedBecause, new Pace(signal));
    if (kind === 'html') return inChunks(htmlReport({ inspection, items, summary, provenance, zone }));
    const { tool, ...rest } = provenance;
    const unclaimedFiles = inspection.coverage.unclaimed.map(({ label }) => label);
    return inChunks(verifyJson(inspection, summary, items, { report: tool, ...rest, unclaimedFiles }));
  };
  return saveFile(path, { what: 'report', mayReplace: isOwnReport, content, signal });
}

/** Such a report alone shows what is wrong. With the new one in its place, the same evidence would verify. */
function isBrokenBaseline(path: string, { continuity }: Inspection): boolean {
  const earlier = continuity?.checks.some(isProblem) && pathOf(asSaved(continuity.baseline.source));
  return Boolean(earlier && unlessUnreadable(false, () => realpathSync.native(earlier) === realpathSync.native(path)));
}

export async function writeCsv(inspection: Inspection, items: readonly Item[], path: string, how: Writing) {
  const { CSV_HEADER, csvOf } = await import('../audit/csv');
  const header = Buffer.from(CSV_HEADER);
  return saveFile(path, {
    what: 'list of calls',
    mayReplace: (existing) => readRange(existing, 0, header.length).equals(header),
    content: () => csvOf(items, inspection, how.zone),
    signal: how.signal,
  });
}

/**
 * Says what it saved, in a sentence. It replaces no file, since an earlier excerpt is evidence like any other. A record
 * such as a checkpoint speaks of receipts that an excerpt lacks, so if need be the calls alone are saved.
 */
export async function writeExcerpt(inspection: Inspection, items: readonly Item[], path: string, signal?: AbortSignal) {
  let verdictAlone: Verdict | undefined;
  const save = (receipts: Entry[]): Promise<void> =>
    saveFile(path, {
      what: 'excerpt',
      content: () => excerptOf(receipts, /\.json$/i.test(path)),
      async check(written) {
        const { verdict, harm } = await verifyExcerpt(written, receipts, inspection, signal);
        verdictAlone = verdict;
        if (harm) throw new Harm(`it would not verify by itself. ${harm.message.replace(/\.$/, '')}`);
      },
      signal,
    });
  const all = receiptsBehind(items, inspection);
  if (all.length === 0) throw new InputError('These rows have no signed receipts, so there is no excerpt to save.');
  const told = (count: number): string => {
    const hidesFault = inspection.verdict === 'invalid' && verdictAlone !== 'invalid';
    const caveat = hidesFault ? ' The evidence that it is from is invalid, and the excerpt does not show that.' : '';
    return `The excerpt has ${plural(count, 'receipt')}, with any arguments that they hold.${caveat}`;
  };
  try {
    await save(all);
    return told(all.length);
  } catch (error) {
    const calls = receiptsBehind(
      items.filter(({ kind }) => kind === 'call'),
      inspection,
    );
    if (!((error as Error).cause instanceof Harm) || calls.length === 0 || calls.length === all.length) throw error;
    await save(calls);
    return `${told(calls.length)} It leaves out ${plural(all.length - calls.length, 'record')} of no call, with which it would not verify.`;
  }
}

class Harm extends InputError {}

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
