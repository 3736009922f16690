import { checksOf, nameOf, type Entry, type EvidenceFile } from '../core/model/evidence';
import { getOrAdd, groupBy } from '../core/collections';
import type { Inspection } from '../core/inspection/inspector';
import { describePlace } from '../core/intake/locate';
import { InputError } from '../core/limits';
import { describeReceipts } from '../core/report/findingGroups';
import { verifyJson } from '../core/report/json';
import { summarise, type Synopsis } from '../core/report/summary';
import { writeReport } from '../core/report/write';
import { responseResultOf } from '../core/responses/coverage';
import { LineCounter } from '../core/sources/lines';
import { capitalised, formatCount, plural, visible } from '../core/text/visible';
import { findingsOf, TONES } from '../core/timeline/findings';
import type { Finding } from '../core/timeline/view';
import { isProblem } from '../core/model/verdict';
import { interruptibly } from './interrupt';
import type { Options } from './options';
import { asLines, banner, MARKS, paint, print } from './terminal';

const SHOWN = 20;

export async function verify(inspection: Inspection, options: Options): Promise<number> {
  const given = [
    options.keys && 'its key file was given with --keys',
    options.trust && 'its thumbprint was given with --trust',
  ];
  const { report, zone } = options;
  const unusable = inspection.checks.find(({ code }) => code === 'baseline_file');
  if (unusable) throw new InputError(unusable.message);
  const summary = summarise(inspection);
  await print(options.json ? verifyJson(inspection, summary) : asLines(describe(inspection, summary)));
  // After the verdict, which a report that cannot be written must not hide.
  if (report !== undefined) {
    const trustedBecause = `Trusted: ${given.filter(Boolean).join(', or ')}`;
    await interruptibly((signal) => writeReport(inspection, report, trustedBecause, { zone, signal }));
    if (!options.json) await print([`\nThe report is in ${visible(report)}.\n`]);
  }
  if (inspection.verdict === 'invalid') return 1;
  return inspection.verdict === 'verified' ? 0 : 2;
}

function* describe(inspection: Inspection, summary: Synopsis): Generator<string> {
  yield* overviewLines(inspection, summary);
  yield* problemLines(inspection, summary);
}

function* overviewLines(inspection: Inspection, summary: Synopsis): Generator<string> {
  const { verdict, entries } = inspection;
  const { tone, headline, advice, counts, facts, signers, chains } = summary;
  yield banner(tone, verdict, headline);
  if (advice) yield paint('dim', `  ${advice}${flagFor(inspection, summary)}`);
  for (const limit of summary.limits) yield paint('dim', `  ${limit}`);
  yield '';
  const line = (label: string, text: string): string => `  ${paint('dim', label.padEnd(13))}${text}`;
  if (entries.length > 0)
    yield line(
      'Receipts',
      counts.map(({ value, count }) => paint(TONES[value], `${formatCount(count)} ${value}`)).join(', '),
    );
  for (const { label, text, tone } of facts) yield line(label, paint(tone, text));
  yield* firstOf(signers, 6, 'key', ({ algorithm, thumbprint, standing }) => [
    line('Key', `${algorithm} ${thumbprint} (${standing})`),
  ]);
  yield* firstOf(chains, 6, 'chain', ({ name, length, firstSeq, lastSeq, head }) => [
    line(
      'Chain',
      `${name}: ${plural(length, 'receipt')}${firstSeq ? `, seq ${firstSeq} to ${lastSeq}` : ''}, head ${head}`,
    ),
  ]);
}

function flagFor({ holes, isExcerpt }: Inspection, { suggested }: Synopsis): string {
  if (suggested.includes('trustThumbprint')) return ' (--keys FILE or --trust THUMBPRINT)';
  if (suggested.includes('trustKeys')) return ' (--keys FILE)';
  return holes.length > 0 && !isExcerpt && suggested.includes('addFiles') ? ' (--allow-gaps)' : '';
}

function* problemLines(inspection: Inspection, { findings }: Synopsis): Generator<string> {
  const { coverage } = inspection;
  const entries = inspection.entries.filter(({ copyOf }) => !copyOf);
  const counters = new Map<EvidenceFile, LineCounter>();
  const findingLines = (finding: Finding): string[] => {
    const { state, title, message, advice, place } = finding;
    const tone = state === 'fail' ? 'bad' : isProblem(finding) ? 'warning' : 'neutral';
    const file =
      place && (isProblem(finding) || finding.code === 'chain_start') ? inspection.files[place.file] : undefined;
    const where =
      file &&
      place &&
      describePlace(
        { ...place, file },
        place.at,
        getOrAdd(counters, file, () => new LineCounter(file.source)),
      );
    const more = [where && `At ${where} of ${file.label}.`, advice].filter(Boolean).join(' ');
    return [`  ${paint(tone, `${MARKS[tone]} ${title}:`)} ${message}`, ...(more ? [paint('dim', `    ${more}`)] : [])];
  };
  const remarks = findings.filter(({ state, code }) => state !== 'pass' && code !== 'key_trust');
  if (remarks.length > 0) yield '';
  yield* firstOf(remarks, SHOWN, 'finding', findingLines);
  const lacksResponse = (entry: Entry): boolean =>
    coverage.tally !== undefined && (responseResultOf(entry, coverage) ?? 'match') !== 'match';
  const troubled = [
    ...entries.filter((entry) => entry.verdict === 'invalid'),
    ...entries.filter(
      (entry) => entry.verdict === 'unverifiable' || (entry.verdict !== 'invalid' && lacksResponse(entry)),
    ),
  ];
  const responseFault = (entry: Entry): string | false =>
    lacksResponse(entry) && (coverage.results.get(entry)?.candidate.caveat ?? 'No file matches its result digest.');
  const alike = groupBy(troubled, (entry) =>
    [
      entry.verdict,
      responseFault(entry),
      ...checksOf(entry)
        .filter(isProblem)
        .map(({ message }) => message),
    ].join('\n'),
  );
  yield* firstOf([...alike.values()], SHOWN, 'problem', (group) => {
    const entry = group[0] as Entry;
    const tool = group.length === 1 && entry.summary ? ` (${visible(entry.summary.call.title, 80)})` : '';
    const name = capitalised(group.length === 1 ? nameOf(entry) : describeReceipts(group, SHOWN));
    const response = responseFault(entry);
    return [
      '',
      `${paint('bold', name)}${tool}: ${paint(TONES[entry.verdict], entry.verdict)}`,
      ...findingsOf(checksOf(entry).filter(isProblem), entry).flatMap(findingLines),
      ...(response ? [`  ${paint('warning', '! Response:')} ${response}`] : []),
    ];
  });
}

function* firstOf<T>(
  items: readonly T[],
  most: number,
  noun: string,
  linesOf: (item: T) => string[],
): Generator<string> {
  for (const item of items.slice(0, most)) yield* linesOf(item);
  if (items.length > most)
    yield paint('dim', `  … and ${plural(items.length - most, `more ${noun}`)}. --json lists them all.`);
}
