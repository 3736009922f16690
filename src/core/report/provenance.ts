import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { displayName, version } from '../../../package.json';
import { uniqueBy } from '../collections';
import { labelOf } from '../intake/inputs';
import type { Inspection } from '../inspection/inspector';
import { InputError } from '../limits';
import type { Pace } from '../pace';
import { chunksOf, pathOf, stampOf, type Source } from '../sources/source';
import { plural } from '../text/visible';
import { formatTime } from '../time';

/** What a report says of itself: what it covers, on whose word, and where it stops. */
export interface Provenance {
  tool: string;
  generatedAt: string;
  inputs: { name: string; bytes: number; sha256: string }[];
  trustedBecause: string;
  timeSources: { name: string; hash: string }[];
  notChecked: string[];
  warning: string;
}

export async function provenanceOf(inspection: Inspection, trustedBecause: string, pace: Pace): Promise<Provenance> {
  const { named, files, trust } = inspection;
  const inputs: Provenance['inputs'] = [];
  for (const source of uniqueBy([...named, ...files.map((file) => file.source)], ({ name }) => name)) {
    inputs.push({ name: labelOf(source), bytes: source.size, sha256: await digestOf(source, pace) });
  }
  return {
    tool: `${displayName} ${version}`,
    generatedAt: formatTime(Math.floor(Date.now() / 1000) * 1000),
    inputs,
    trustedBecause,
    timeSources: [
      ...trust.authorities.map(({ subject, fingerprint }) => ({ name: subject, hash: fingerprint })),
      ...trust.headers.map(({ height, hash }) => ({ name: `Bitcoin block ${height}`, hash })),
    ],
    notChecked: limitsOf(inspection),
    warning:
      'Digests in receipts are unsalted: anyone who holds a receipt can test a guess at its response or arguments. This report holds neither.',
  };
}

async function digestOf(source: Source, pace: Pace): Promise<string> {
  const hash = createHash('sha256');
  for (const chunk of chunksOf(source)) {
    hash.update(chunk);
    if (pace.due) await pace.rest();
  }
  const path = pathOf(source);
  if (path && stampOf(statSync(path)) !== source.stamp)
    throw new InputError(`${labelOf(source)} has changed since it was verified`);
  return hash.digest('hex');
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
