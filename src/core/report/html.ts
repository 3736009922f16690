import { auditOf } from '../audit/audit';
import type { Inspection } from '../inspection/inspector';
import type { Entry } from '../model/evidence';
import { isProblem } from '../model/verdict';
import { responseResultOf } from '../responses/coverage';
import { capitalised, formatCount, listOf, plural, visible } from '../text/visible';
import type { Item } from '../timeline/items';
import { castOf } from '../verify/knownChains';
import { formatTimeIn } from '../zones';
import { describeReceipts, groupFindings, type FindingGroup } from './findingGroups';
import { render, sentence, table, tag, tags, type HtmlContent } from './markup';
import type { Provenance } from './provenance';
import { answersHtml, pictureHtml, sectionHtml } from './sheetHtml';
import { STYLE } from './style';
import type { Synopsis } from './summary';

const HEAD = `<!doctype html><!-- Receipt Inspector report -->
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Receipt verification report</title><style>${STYLE}</style></head><body>\n`;

interface Report {
  inspection: Inspection;
  items: readonly Item[];
  summary: Synopsis;
  provenance: Provenance;
  zone?: string;
}

/** The overview, then the exceptions, then the figures, then what it all rests on. No scripts, arguments or responses. */
export function* htmlReport({ inspection, items, summary, provenance, zone }: Report): Generator<string> {
  const { answers, picture, sections } = auditOf(inspection, items);
  const groups = groupFindings(inspection.checks, inspection.entries);
  const made = formatTimeIn(Date.parse(provenance.generatedAt), zone);
  yield HEAD;
  yield render([
    tag('h1', 'Receipt verification report'),
    tag(
      'p',
      [
        `Of ${listOf(
          provenance.inputs.map(({ name }) => name),
          4,
        )}. Made offline by ${provenance.tool} at `,
        tag('time', made),
        `. Other times are those that the records claim, in ${zone ?? 'UTC'}. This report is not signed.`,
      ],
      'quiet',
    ),
    verdictHtml(inspection, summary),
    answersHtml(answers, zone),
    picture && pictureHtml(picture, zone),
    listing('Exceptions', FINDING_COLUMNS, [...groups.filter(isProblem).map(findingRow), ...responseRows(inspection)]),
    sections.map((section) => sectionHtml(section, zone)),
    basisHtml(inspection, summary, provenance),
    listing('Notes and checks that hold', FINDING_COLUMNS, groups.filter((group) => !isProblem(group)).map(findingRow)),
    tag('h2', 'What was not checked'),
    tag('ul', tags('li', [...provenance.notChecked, provenance.warning])),
  ]);
  yield '</body></html>\n';
}

function verdictHtml({ verdict }: Inspection, { tone, headline, advice, limits }: Synopsis): HtmlContent {
  const said = [
    tag('p', sentence(headline)),
    advice && tag('p', advice),
    limits.length > 0 && tag('ul', tags('li', limits)),
  ];
  return tag('div', [tag('h2', capitalised(verdict)), said], `verdict ${tone} ${verdict}`);
}

function listing(title: string, columns: string[], rows: HtmlContent[][]): HtmlContent {
  const titled = columns.map((title) => ({ title, isNumeric: title === 'Bytes' || title === 'Receipts' }));
  return rows.length > 0 && [tag('h2', title), table({ columns: titled, rows })];
}

const FINDING_COLUMNS = ['Check', 'Result', 'Finding'];
const RESULTS = { fail: 'failed', unchecked: 'not checked', missing: 'missing', note: 'note', pass: 'holds' };

/** A problem names its receipts. A note that many share only counts them. */
function findingRow(group: FindingGroup): HtmlContent[] {
  const { title, state, advice, count, cases } = group;
  const [mostCases, mostRanges] = isProblem(group) ? [25, 200] : [group.code === 'duplicate' ? 1 : 4, 3];
  const shown = [...cases].slice(0, mostCases);
  const rest = shown.reduce((left, [, found]) => left - found.count, count);
  const others = [...cases.values()].slice(mostCases).flatMap(({ entries }) => entries);
  const inOrder = others.sort((a, b) => a.position - b.position);
  const places = (entries: Entry[]) =>
    entries.length > 0 && tag('span', ` ${capitalised(describeReceipts(entries, mostRanges))}.`, 'quiet');
  return [
    tag('b', title),
    tag('b', RESULTS[state], state),
    [
      shown.map(([message, { entries }]) => tag('p', [sentence(message), places(entries)])),
      rest > 0 && tag('p', [`And ${formatCount(rest)} more of this kind.`, places(inOrder)]),
      advice && tag('p', advice, 'quiet'),
    ],
  ];
}

function responseRows({ entries, coverage }: Inspection): HtmlContent[][] {
  const lacking = entries.filter(
    (entry) => !entry.copyOf && (responseResultOf(entry, coverage) ?? 'match') !== 'match',
  );
  if (!coverage.tally || lacking.length === 0) return [];
  const text = `No file wholly matches the result digest of ${describeReceipts(lacking, 200)}.`;
  return [[tag('b', 'Responses'), tag('b', RESULTS.missing, 'missing'), text]];
}

function basisHtml({ coverage, entries }: Inspection, summary: Synopsis, provenance: Provenance): HtmlContent {
  const { counts, facts, signers, chains } = summary;
  const hash = (text: string) => tag('code', text, 'long');
  const receipts = counts.map(({ value, count }) => `${formatCount(count)} ${value}`).join(', ') || 'None';
  return [
    listing(
      'Evidence',
      ['File', 'Holds', 'Bytes', 'SHA-256'],
      provenance.inputs.map(({ name, holds, bytes, sha256 }) => [
        tag('bdi', name, name.length > 40 ? '' : 'short'),
        holds,
        formatCount(bytes),
        hash(sha256),
      ]),
    ),
    tag(
      'table',
      [{ label: 'Receipts', text: receipts }, ...facts].map(({ label, text }) =>
        tag('tr', [tag('th', label, 'whole'), tag('td', sentence(text))]),
      ),
    ),
    listing(
      'Keys',
      ['Signer', 'Thumbprint', 'Why it was used', 'Receipts'],
      signers.map((key) => [
        `${key.name} (${key.algorithm})`,
        hash(key.thumbprint),
        key.trusted ? provenance.trustedBecause : 'Not trusted: it came with the evidence',
        formatCount(key.receipts),
      ]),
    ),
    listing(
      'Policies',
      ['Digest'],
      castOf(entries)
        .policies.slice(0, 200)
        .map((digest) => [hash(visible(digest, 200))]),
    ),
    listing(
      'What proved a time',
      ['Trusted authority or block', 'SHA-256 or hash'],
      provenance.timeSources.map((source) => [source.name, hash(source.hash)]),
    ),
    listing(
      'Chains',
      ['Chain', 'Receipts', 'Numbers', 'Head'],
      chains.map(({ name, fromStart, length, firstSeq, lastSeq, head }) => [
        `${name}${fromStart ? '' : ' (starts earlier)'}`,
        formatCount(length),
        firstSeq !== undefined && tag('span', `${firstSeq} to ${lastSeq}`, 'whole'),
        hash(head),
      ]),
    ),
    coverage.unclaimed.length > 0 && [
      tag('h2', `${plural(coverage.unclaimed.length, 'file')} that no receipt binds`),
      tag('p', coverage.unclaimed.map(({ label }) => label).join(', ')),
    ],
  ];
}
