import { readRange, type Source } from './source';

/** A database keeps the statements that made its tables as text, as a rule in its first pages. */
const SCHEMA_BYTES = 1024 * 1024;
const TABLE = /CREATE TABLE (?:IF NOT EXISTS )?["`]?(\w{1,60})["`]?\s*\(([\s -~]{0,4000})/g;
const OF_INTEREST = /receipts?$|calls$|scans$/i;
const WHOLE_RECEIPT = /\breceipt_?json\b/i;

export function startsAsDatabase(head: string): boolean {
  return head.startsWith('SQLite format 3\0');
}

/** Names a SQLite file as one, with the commands that export those of its tables that may hold evidence. */
export function describeDatabase(source: Source): string {
  const name = source.name.split(/[\\/]/).at(-1) ?? '';
  // The command will be pasted into a shell, so it takes no name that could mean something there.
  const file = /^\w[\w.-]{0,80}$/.test(name) ? name : 'FILE';
  const statements = readRange(source, 0, SCHEMA_BYTES)
    .toString('latin1')
    .split(/(?=CREATE )/);
  const commands = statements
    .flatMap((statement) => [...statement.matchAll(TABLE)])
    .filter(([, table = '']) => OF_INTEREST.test(table))
    .map(([, table, columns = '']) => {
      const column = WHOLE_RECEIPT.exec(columns)?.[0];
      return column
        ? `sqlite3 ${file} "select ${column} from ${table}" > ${table}.jsonl`
        : `sqlite3 -json ${file} "select * from ${table}" > ${table}.json`;
    });
  const shown =
    commands.length > 0 ? [...new Set(commands)].slice(0, 3) : [`sqlite3 -json ${file} "select * from TABLE"`];
  return `it is a SQLite database. Export it with ${shown.map((command) => `\`${command}\``).join(' and ')}, and open the result`;
}
