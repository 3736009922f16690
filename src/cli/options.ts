import { parseArgs } from 'node:util';
import { readHead } from '../core/bytes';
import type { Trust } from '../core/inspection/inspector';
import { labelOf } from '../core/intake/inputs';
import { readTrustFile } from '../core/intake/trustFiles';
import { InputError } from '../core/limits';
import { reportKindOf } from '../core/report/write';
import { cite, visible } from '../core/text/visible';
import { FILTER_OPTIONS, FILTER_USAGE, readQuery, readZone } from './filters';

export const USAGE = `Verify the signed receipts of AI agents, offline.

Usage:
  receipt-inspector verify PATH...                   Verify receipts, packs, logs, folders or archives
  receipt-inspector match RECEIPT_OR_PACK RESPONSE   Check a response against the signed result_digest
  receipt-inspector match sha256:HEX RESPONSE        Check a response against a bare digest
  receipt-inspector digest FILE                      Print the result_digest that a conforming producer would sign
  receipt-inspector timeline PATH...                 List the tool calls, and why any was denied
  receipt-inspector explain [FILE]                   Explain every denial in a log, an error or a reply
  receipt-inspector replay PATH... --policy PATH     Show which calls a Cedar policy would decide differently

Options:
  --keys FILE              Trust the keys in this file. May repeat.
  --issuer ID              Expect this issuer, and no other. Needed with a directory of many. May repeat.
  --trust THUMBPRINT       Trust a key that came with the evidence, by its whole thumbprint. May repeat.
  --tsa PEM                Trust this timestamp authority. May repeat.
  --bitcoin-headers FILE   Trust these block headers. May repeat.
  --allow-gaps             The evidence is an excerpt, so holes in a chain do not lower the verdict
  --json                   Print one JSON value
  --responses PATH         verify: match a folder or archive of responses. May repeat.
  --head HASH              verify: fail unless a receipt has this chain hash. May repeat.
  --baseline REPORT        verify: check that the evidence continues this earlier JSON report
  --report FILE            verify: write a report. FILE ends in .html, .json or .csv.
  --time-zone ZONE         Give times in text, HTML and CSV in this zone: UTC, local, or a name such as Europe/Paris
  --denied                 timeline: only the calls that were stopped, each with its explanation
  --canonical              digest: print the bytes that are hashed
  --policy PATH            The policy behind the receipts or, for replay, the one to try. A file or folder.
  --help, --version

${FILTER_USAGE}

A file can be - for standard input, or a pipe.
Exit codes: 0 verified, 1 invalid, 2 not proved either way, 3 unreadable input, unwritable output or wrong usage.`;

const many = { type: 'string', multiple: true } as const;
const OPTIONS = {
  keys: many,
  issuer: many,
  trust: many,
  tsa: many,
  'bitcoin-headers': many,
  responses: many,
  head: many,
  policy: many,
  baseline: { type: 'string' },
  report: { type: 'string' },
  'time-zone': { type: 'string' },
  ...FILTER_OPTIONS,
  'allow-gaps': { type: 'boolean' },
  json: { type: 'boolean' },
  canonical: { type: 'boolean' },
  denied: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean' },
} as const;

const ONLY_FOR: Partial<Record<string, string>> = {
  responses: 'verify',
  head: 'verify',
  canonical: 'digest',
  baseline: 'verify',
  report: 'verify',
  ...Object.fromEntries(Object.keys(FILTER_OPTIONS).map((name) => [name, 'timeline'])),
  denied: 'timeline',
};

export type Options = ReturnType<typeof readOptions>;

export function misuse(problem: string): InputError {
  return new InputError(`${problem}\nRun receipt-inspector --help for the usage.`);
}

export function readOptions(args: string[]) {
  let parsed;
  try {
    parsed = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  } catch (error) {
    throw misuse(`${visible((error as Error).message.split(/\.\s/)[0] ?? '')}.`);
  }
  const [command, ...paths] = parsed.positionals;
  const misplaced = Object.keys(parsed.values).find((name) => (ONLY_FOR[name] ?? command) !== command);
  if (misplaced) throw misuse(`--${misplaced} is an option of ${ONLY_FOR[misplaced]} only.`);
  const heads = parsed.values.head?.map((head) => {
    const digest = readHead(head);
    if (!digest) throw misuse(`--head takes 64 hex digits, not ${cite(head)}.`);
    return digest;
  });
  const { report, csv, json } = parsed.values;
  if (report !== undefined) reportKindOf(report);
  if (csv && json) throw misuse('Give --csv or --json, not both.');
  const zone = readZone(parsed.values['time-zone']);
  return { ...parsed.values, zone, query: readQuery(parsed.values, zone), command, paths, heads };
}

export function trustOf(options: Options): Trust {
  const thumbprints = options.trust?.map((text) => {
    const digest = readHead(text);
    if (!digest) throw misuse(`--trust takes a whole thumbprint of 64 hex digits, not ${cite(text)}.`);
    return `sha256:${digest}`;
  });
  const keyFiles = (options.keys ?? []).map((path) => ({
    label: labelOf({ path }),
    keys: readTrustFile(path, 'keys'),
  }));
  return {
    keys: keyFiles.flatMap(({ keys }) => keys),
    keyFiles,
    issuers: options.issuer?.map((id) => id.trim()),
    thumbprints,
    authorities: (options.tsa ?? []).flatMap((path) => readTrustFile(path, 'authorities')),
    headers: (options['bitcoin-headers'] ?? []).flatMap((path) => readTrustFile(path, 'headers')),
  };
}
