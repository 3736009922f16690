import { checksOf, nameOf, type Entry } from '../model/evidence';
import { getOrAdd } from '../collections';
import type { Inspection } from '../inspection/inspector';
import { responseResultOf } from '../responses/coverage';
import { capitalised, formatCount, plural, visible } from '../text/visible';
import { formatTime } from '../time';
import { findingsOf, TONES } from '../timeline/findings';
import type { Finding } from '../timeline/view';
import { isProblem } from '../model/verdict';
import type { Provenance } from './provenance';
import type { Synopsis } from './summary';

/** Text that is already HTML. Anything else that enters a page is escaped. */
class Markup {
  constructor(readonly text: string) {}
}

type Content = string | number | Markup | undefined | Content[];

function render(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (Array.isArray(content)) return content.map(render).join('');
  return visible(String(content ?? '')).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function tag(name: string, content: Content, className?: string): Markup {
  return new Markup(
    `<${name}${className ? ` class="${className}"` : ''}>${render(content)}</${name}>${/^(t[dh]|span|code|b)$/.test(name) ? '' : '\n'}`,
  );
}

const row = (cells: Content[]): Markup =>
  tag(
    'tr',
    cells.map((cell) => tag('td', cell)),
  );
const header = (names: string[]): Markup =>
  tag(
    'thead',
    tag(
      'tr',
      names.map((name) => tag('th', name)),
    ),
  );

function section(title: string, names: string[], rows: Content[][]): Content {
  return rows.length === 0 ? [] : [tag('h2', title), tag('table', [header(names), tag('tbody', rows.map(row))])];
}

const STYLE = `
body { font: 14px/1.45 system-ui, sans-serif; color: #1b1f23; background: #fff; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.5rem; margin-bottom: 0; } h2 { font-size: 1.1rem; margin: 1.8rem 0 .4rem; break-after: avoid; }
table { border-collapse: collapse; width: 100%; } tr { break-inside: avoid; }
th, td { text-align: left; vertical-align: top; padding: .3rem .8rem .3rem 0; border-bottom: 1px solid #d8dde2; overflow-wrap: break-word; }
th, .quiet { color: #57606a; } th { font-weight: 600; } code { font: 12px ui-monospace, monospace; overflow-wrap: anywhere; }
td p { margin: 0; } b, span { white-space: nowrap; }
.verdict { border: 2px solid; border-left-width: 8px; border-radius: 4px; padding: .2rem 1rem; margin: 1rem 0; }
.verdict p { color: #1b1f23; } .verdict h2 { margin: .6rem 0 0; font-size: 1.3rem; }
.good { color: #116329; } .bad, .fail { color: #b3151f; } .warning, .unchecked { color: #7d4e00; } .neutral, .note, .pass { color: #424a53; }
.self-consistent { color: #0a4fa3; }
@media print { body { margin: 0; max-width: none; font-size: 10pt; } }`;

const HEAD = `<!doctype html><!-- Receipt Inspector report -->
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Receipt verification report</title><style>${STYLE}</style></head><body>\n`;

/** One page with no scripts, no response bodies and no arguments. */
export function* htmlReport(inspection: Inspection, summary: Synopsis, provenance: Provenance): Generator<string> {
  const { verdict, entries, coverage } = inspection;
  const { tone, headline, advice, facts, counts, signers, chains, findings } = summary;
  const receipts = counts.map(({ value, count }) => `${formatCount(count)} ${value}`).join(', ') || 'none';
  const total = entries.length;
  yield HEAD;
  yield render([
    tag('h1', 'Receipt verification report'),
    tag('p', `Made offline by ${provenance.tool} at ${provenance.generatedAt}. This report is not signed.`, 'quiet'),
    tag(
      'div',
      [
        tag('h2', capitalised(verdict)),
        tag('p', headline),
        advice && tag('p', advice),
        summary.limits.map((limit) => tag('p', limit)),
      ],
      `verdict ${tone} ${verdict}`,
    ),
    tag(
      'table',
      [{ label: 'Receipts', text: receipts }, ...facts].map(({ label, text }) =>
        tag('tr', [tag('th', label), tag('td', text)]),
      ),
    ),
    section(
      'Input',
      ['File', 'Bytes', 'SHA-256'],
      provenance.inputs.map(({ name, bytes, sha256 }) => [name, formatCount(bytes), tag('code', sha256)]),
    ),
    section(
      'Keys',
      ['Signer', 'Thumbprint', 'Why it was used', 'Receipts'],
      signers.map((key) => [
        `${key.name} (${key.algorithm})`,
        tag('code', key.thumbprint),
        key.trusted ? provenance.trustedBecause : 'Not trusted: it came with the evidence',
        formatCount(key.receipts),
      ]),
    ),
    section(
      'Trusted for time',
      ['Authority or block', 'SHA-256 or hash'],
      provenance.timeSources.map(({ name, hash }) => [name, tag('code', hash)]),
    ),
    section(
      'Checks of the whole',
      ['Check', 'Result', 'Finding'],
      findings.map((finding) => [finding.title, tag('b', finding.state, finding.state), findingText(finding)]),
    ),
    section(
      'Chains',
      ['Chain', 'Receipts', 'seq', 'Head'],
      chains.map((chain) => [
        `${chain.name}${chain.fromStart ? '' : ' (starts earlier)'}`,
        formatCount(chain.length),
        chain.firstSeq && tag('span', `${chain.firstSeq} to ${chain.lastSeq}`),
        tag('code', chain.head),
      ]),
    ),
    section(
      'Notes on receipts',
      ['Check', 'Applies to', 'Note'],
      notesOf(entries).map(({ finding, entries }) => [
        finding.title,
        entries.length === total && total > 1
          ? `All ${formatCount(total)}`
          : entries.length > 3
            ? plural(entries.length, 'receipt')
            : entries.map((entry) => nameOf(entry, inspection.files.length === 1 ? entry : undefined)).join(', '),
        finding.message,
      ]),
    ),
    section(
      'Files that no receipt binds',
      ['File'],
      coverage.unclaimed.map(({ label }) => [label]),
    ),
    tag('h2', 'What was not checked'),
    tag(
      'ul',
      provenance.notChecked.map((limit) => tag('li', limit)),
    ),
    tag('p', provenance.warning),
  ]);
  if (entries.length > 0) {
    yield `${render(tag('h2', 'Receipts'))}<table>${render(header(['Receipt', 'Claimed time', 'Call', 'Verdict', 'Problems and proofs']))}<tbody>\n`;
    for (const entry of entries) yield render(receiptRow(entry, inspection));
    yield '</tbody></table>\n';
  }
  yield '</body></html>\n';
}

function findingText({ message, advice }: Finding): Content {
  return [tag('p', message), advice && tag('p', advice, 'quiet')];
}

function notesOf(entries: readonly Entry[]): { finding: Finding; entries: Entry[] }[] {
  const notes = new Map<string, { finding: Finding; entries: Entry[] }>();
  for (const entry of entries) {
    for (const finding of findingsOf(checksOf(entry).filter(({ state }) => state === 'note'))) {
      getOrAdd(notes, finding.message, () => ({ finding, entries: [] })).entries.push(entry);
    }
  }
  return [...notes.values()];
}

function receiptRow(entry: Entry, { coverage, files }: Inspection): Markup {
  const { summary, verdict } = entry;
  const problems = findingsOf(checksOf(entry).filter(isProblem));
  const result = responseResultOf(entry, coverage);
  const response = result === 'missing' ? 'missing or altered' : result;
  const call =
    summary &&
    [visible(summary.call.title, 120), summary.call.role === 'result' ? 'result' : summary.call.outcome]
      .filter(Boolean)
      .join(': ');
  return row([
    files.length > 1 ? `${entry.file.label} #${entry.ordinal + 1}` : entry.ordinal + 1,
    summary?.issuedAt === undefined ? undefined : formatTime(summary.issuedAt),
    call,
    tag('b', verdict, `${TONES[verdict]} ${verdict}`),
    [
      problems.map((finding) => tag('p', finding.message, finding.state)),
      response && tag('p', `Response: ${response}.`, response === 'match' ? undefined : 'warning'),
      summary?.provenTime && tag('p', `Proved to exist by ${formatTime(summary.provenTime.time)}.`, 'quiet'),
    ],
  ]);
}
