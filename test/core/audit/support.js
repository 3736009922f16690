import { auditOf } from '../../../src/core/audit/audit';
import { buildItems } from '../../../src/core/timeline/items';
import { selectRows } from '../../../src/core/timeline/selectRows';
import { formatMinute } from '../../../src/core/zones';
import { inspect } from '../../support/inspect';

export const textOf = (words) =>
  words.map((word) => (word.kind === 'time' ? formatMinute(word.time) : (word.text ?? word))).join('');

/** Every object within a value that has rows to show. */
export function linksIn(value) {
  if (typeof value !== 'object' || value === null) return [];
  return value.kind && (value.row || value.rows) ? [value] : Object.values(value).flatMap(linksIn);
}

export async function audit(files, options) {
  const inspection = await inspect(files, options);
  const items = buildItems(inspection);
  const sheet = auditOf(inspection, items);
  const tableIn = (section, id) =>
    sheet.sections.find((found) => found.id === section)?.tables.find((found) => found.id === id);
  return {
    inspection,
    items,
    sheet,
    rows: (query) => selectRows(items, query, inspection),
    answer: (id) => sheet.answers.find((answer) => answer.id === id).statements.map(({ words }) => textOf(words)),
    table: (section, id) => tableIn(section, id)?.rows.map((cells) => cells.map(textOf)),
    columns: (section, id) => tableIn(section, id).columns.map(({ title }) => title),
  };
}

/** RFC 4180, read without the library that wrote it. */
export function parseCsv(text) {
  const rows = [[]];
  for (const [, quoted, bare, end] of text.slice(1).matchAll(/(?:"((?:[^"]|"")*)"|([^",\r\n]*))(,|\r\n)/gy)) {
    rows.at(-1).push(quoted?.replaceAll('""', '"') ?? bare);
    if (end !== ',') rows.push([]);
  }
  const [names, ...records] = rows.slice(0, -1);
  return records.map((cells) => Object.fromEntries(names.map((name, at) => [name, cells[at]])));
}
