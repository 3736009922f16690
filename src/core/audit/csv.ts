// Imported only when needed, since it loads a library.
import { stringify } from 'csv-stringify/sync';
import type { Inspection } from '../inspection/inspector';
import { labelOf } from '../intake/inputs';
import { rulePlace } from '../policies/ruleText';
import { visible } from '../text/visible';
import type { Item } from '../timeline/items';
import { callIdOf } from '../timeline/randomSample';
import { approverOf, shareableReason } from '../timeline/traits';
import { formatTimeIn } from '../zones';

const COLUMNS = [
  'id',
  'time',
  'proven_time',
  'agent',
  'tool',
  'outcome',
  'basis',
  'reason',
  'rule',
  'approver',
  'policy',
  'counter',
  'verdict',
  'response_file',
  'source_file',
] as const;

/** Without a byte order mark, Excel takes UTF-8 for the system's old code page. */
export const CSV_HEADER = `\ufeff${COLUMNS.join(',')}\r\n`;

const BATCH = 500;
const LONGEST_CELL = 2000;

/**
 * The library guards a cell's first character. A spreadsheet may also trim spaces and, where the comma is the decimal
 * mark, start a new cell at each semicolon.
 */
const LATER_FORMULA = /(^\s+|;[\s"]*)(?=[=+\-@])/g;

const text = (value: string | undefined) => value && visible(value, LONGEST_CELL).replace(LATER_FORMULA, "$1'");

/** One row for each call, a few hundred at a time. It holds no arguments and no responses. */
export function* csvOf(items: readonly Item[], inspection: Inspection, zone?: string): Generator<string> {
  const labels = new Map(inspection.roles.map(({ source, label }) => [source, label]));
  const time = (value: number | undefined) => (value === undefined ? undefined : formatTimeIn(value, zone));
  const recordOf = (item: Item): Record<(typeof COLUMNS)[number], string | number | undefined> => {
    const [receipt] = item.entries;
    const proven = item.entries.flatMap(({ summary }) => summary?.provenTime?.time ?? []);
    return {
      id: text(callIdOf(item)),
      time: time(item.time),
      proven_time: time(proven.length > 0 ? Math.min(...proven) : undefined),
      agent: text(item.agent),
      tool: text(item.title),
      outcome: item.outcome,
      basis: item.basis,
      reason: text([shareableReason(item), item.flag && `[${item.flag}]`].filter(Boolean).join(' ')),
      rule: text(item.rules?.map(rulePlace).join(', ')),
      approver: text(approverOf(item)),
      policy: text(receipt?.summary?.call.policyDigest),
      counter: receipt?.summary?.link?.seq,
      verdict: item.verdict,
      response_file: text(item.responseFile && (labels.get(item.responseFile) ?? labelOf(item.responseFile))),
      source_file: text((receipt ?? item.activity?.origin)?.file.label),
    };
  };
  const calls = items.filter(({ kind }) => kind === 'call');
  yield CSV_HEADER;
  for (let at = 0; at < calls.length; at += BATCH) {
    yield stringify(calls.slice(at, at + BATCH).map(recordOf), {
      columns: COLUMNS,
      record_delimiter: 'windows',
      escape_formulas: true,
    });
  }
}
