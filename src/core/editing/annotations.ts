// Where findings lie in the text of a file.
import { checksOf, hasDigest, type Origin } from '../model/evidence';
import type { Inspection } from '../inspection/inspector';
import { locate } from '../intake/locate';
import { LineCounter, type LineRange } from '../sources/lines';
import { capitalised, plural, visible } from '../text/visible';
import { firstProblem } from '../timeline/rows';
import { adviceFor, isProblem, type Check, type CheckState } from '../model/verdict';
import { summarise } from '../report/summary';

export interface Annotations {
  /** The first is for the whole file. */
  lenses: { range: LineRange; title: string; row?: string; hasDigest: boolean }[];
  /** The ids of the formats of its receipts. */
  formats: string[];
  problems: { range: LineRange; state: CheckState; code: string; message: string }[];
}

const MOST = 1000;
const TOP = { start: { line: 0, column: 0 }, end: { line: 0, column: 1 } };

export function annotate(inspection: Inspection): Annotations | undefined {
  const { entries, checks, verdict, files, containers, holes } = inspection;
  const [file] = files;
  if (!file || entries.length + containers.length === 0) return undefined;
  const lines = new LineCounter(file.source);
  const problemAt = (origin: Origin | undefined, check: Check): Annotations['problems'][number] => ({
    range: origin ? locate(origin, check.at, lines) : TOP,
    state: check.state,
    code: check.code,
    message: `${check.message} ${adviceFor(check)}`,
  });
  const counts = summarise(inspection).counts.map(({ value, count }) => `${count} ${value}`);
  if (holes.length > 0) counts.push(plural(holes.length, 'hole'));
  const cause = entries.length === 1 && entries[0] ? firstProblem(entries[0])?.message : undefined;
  const title =
    capitalised(verdict) +
    (entries.length > 1 ? ` (receipts: ${counts.join(', ')})` : cause ? `: ${visible(cause, 70)}` : '');
  const annotations: Annotations = {
    lenses: [{ range: TOP, title, hasDigest: entries.some(hasDigest) }],
    formats: [...new Set(entries.flatMap(({ summary }) => summary?.format ?? []))],
    problems: [],
  };
  for (const entry of entries) {
    const problems = annotations.problems.length < MOST ? checksOf(entry).filter(isProblem) : [];
    if (entries.length > 1 && annotations.lenses.length < MOST) {
      const range = locate(entry, undefined, lines);
      const lens = {
        range,
        title: `${capitalised(entry.verdict)}: ${visible(entry.summary?.call.title ?? 'unreadable', 60)}`,
        row: entry.id,
        hasDigest: hasDigest(entry),
      };
      // Receipts on one line would bury it in lenses.
      const isCrowded =
        annotations.lenses.at(-1)?.range.start.line === range.start.line && entry.part.layout !== 'sequence';
      if (!isCrowded) annotations.lenses.push(lens);
    }
    for (const check of problems) annotations.problems.push(problemAt(entry, check));
  }
  for (const check of checks.filter(isProblem).slice(0, 20)) annotations.problems.push(problemAt(check.origin, check));
  return annotations;
}
