import { createHash } from 'node:crypto';
import { displayName, version } from '../../../package.json';
import { groupBy, uniqueBy } from '../collections';
import type { FileRole } from '../intake/classify';
import { labelOf } from '../intake/inputs';
import { checkUnchanged } from '../inspection/unchanged';
import type { Inspection } from '../inspection/inspector';
import { InputError } from '../limits';
import type { InputFile } from '../model/evidence';
import { isProblem } from '../model/verdict';
import type { Pace } from '../pace';
import { asSaved, chunksOf } from '../sources/source';
import { formatCount, plural } from '../text/visible';
import { formatTime } from '../time';

/** What a report says of itself: what it covers, on whose word, and where it stops. */
export interface Provenance {
  tool: string;
  generatedAt: string;
  inputs: { name: string; holds: string; bytes: number; sha256: string }[];
  trustedBecause: string;
  /** The trusted authorities and blocks that proved a time here. */
  timeSources: { name: string; hash: string }[];
  notChecked: string[];
  warning: string;
}

export async function provenanceOf(inspection: Inspection, trustedBecause: string, pace: Pace): Promise<Provenance> {
  const { entries, trust } = inspection;
  const inputs: Provenance['inputs'] = [];
  for (const { file, holds } of inputsOf(inspection)) inputs.push(await describeInput(file, holds, pace));
  const witnesses = new Set(entries.flatMap(({ summary }) => summary?.provenTime?.sources ?? []));
  return {
    tool: `${displayName} ${version}`,
    generatedAt: formatTime(Math.floor(Date.now() / 1000) * 1000),
    inputs,
    trustedBecause,
    timeSources: [
      ...trust.authorities.map(({ subject, fingerprint }) => ({ name: subject, hash: fingerprint })),
      ...trust.headers.map(({ height, hash }) => ({ name: `Bitcoin block ${height}`, hash })),
    ].filter(({ hash }) => witnesses.has(hash)),
    notChecked: limitsOf(inspection),
    warning:
      'Digests in receipts are unsalted: anyone who holds a receipt can test a guess at its response or arguments. This report holds neither.',
  };
}

const CONTENTS: Partial<Record<FileRole, string>> = {
  trace: 'Unsigned records',
  suspect: 'Something that could not be read',
  keys: 'Keys',
  bound: 'A response or arguments',
};

/** The evidence, and whatever else the user named. */
function inputsOf({ named, files, roles, entries, continuity }: Inspection): { file: InputFile; holds: string }[] {
  const split = new Map(files.map((file) => [file.source, file]));
  const receipts = groupBy(entries, ({ file }) => file.source);
  const listed = roles
    .filter(({ role, isNamed }) => isNamed || role === 'receipts' || role === 'trace' || role === 'suspect')
    .map((file) => {
      const byVerdict = [...groupBy(receipts.get(file.source) ?? [], ({ verdict }) => verdict)];
      const counts = byVerdict.map(([verdict, { length }]) => `${formatCount(length)} ${verdict}`).join(', ');
      const holds = file.role === 'receipts' ? `Receipts: ${counts || 'none'}` : (CONTENTS[file.role] ?? 'No evidence');
      return { file: split.get(file.source) ?? file, holds };
    });
  const archives = named.map((source) => ({ file: { source, label: labelOf(source), isNamed: true }, holds: 'Files' }));
  const earlier = continuity ? [{ file: { ...continuity.baseline, isNamed: true }, holds: 'The earlier report' }] : [];
  return uniqueBy([...listed, ...archives, ...earlier], ({ file }) => file.source.name);
}

/** The digest is of the bytes that were verified, which in a log that has grown since are its first ones. */
async function describeInput(file: InputFile, holds: string, pace: Pace): Promise<Provenance['inputs'][number]> {
  const source = asSaved(file.source);
  const hash = createHash('sha256');
  for (const chunk of chunksOf(source)) {
    hash.update(chunk);
    if (pace.due) await pace.rest();
  }
  const [change] = await checkUnchanged([file], pace);
  if (change && isProblem(change)) throw new InputError(`${file.label} has changed since it was verified`);
  const grown = change ? '. It has grown since, and only these first bytes are covered.' : '';
  return { name: file.label, holds: holds + grown, bytes: source.size, sha256: hash.digest('hex') };
}

function limitsOf({ entries, coverage, checks }: Inspection): string[] {
  const unproved = entries.filter(({ summary }) => !summary?.provenTime).length;
  const hasHead = checks.some(({ code }) => code === 'expected_head');
  return [
    'Whether what the receipts say is true. A signature shows only who said it.',
    'Whether every call left a receipt.',
    hasHead
      ? 'Whether receipts were removed from the end of a chain for which no expected head was given.'
      : 'Whether receipts were removed from the end of a chain. No expected head was given.',
    unproved > 0 &&
      `When ${plural(unproved, 'receipt')} ${unproved === 1 ? 'was' : 'were'} made. The time in each is only its issuer’s claim.`,
    !coverage.tally && 'The responses themselves. None was supplied.',
    'The policies behind each policy digest.',
    'Members outside a signature, except the copies of signed values that a format defines.',
    'Whether a key or a timestamp authority was revoked after the key files in use were saved.',
  ].filter((limit) => typeof limit === 'string');
}
