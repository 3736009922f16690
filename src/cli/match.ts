import { readHead } from '../core/bytes';
import { labelOf, responseFrom } from '../core/intake/inputs';
import type { Inspection } from '../core/inspection/inspector';
import { INLINE } from '../core/inspection/pool';
import { safeJson } from '../core/report/json';
import { hasherOf, matchResponse, type Against } from '../core/match/matchResponse';
import { plural } from '../core/text/visible';
import { TONES } from '../core/timeline/findings';
import type { MatchAnswer, MatchedReceipt } from '../core/match/matchView';
import { misuse, type Options } from './options';
import { asLines, banner, paint, print, withProgress } from './terminal';

const SHOWN = 10;
const EXIT_CODES = { proved: 0, disproved: 1, open: 2 };

export function match(inspection: Inspection, options: Options): Promise<number> {
  return compare({ inspections: [inspection] }, options);
}

export function namesDigest({ paths: [first = ''] }: Options): boolean {
  return /^\s*sha256:/i.test(first);
}

export function matchDigest(options: Options): Promise<number> {
  const digest = readHead(options.paths[0] ?? '');
  if (!digest) throw misuse('A digest is sha256: and then 64 hex digits.');
  return compare({ inspections: [], digest }, options);
}

async function compare(against: Against, { paths: [, path = ''], json }: Options): Promise<number> {
  const { answer, concerned } = await withProgress((show) => {
    const onProgress = (fraction: number): void =>
      show({ label: 'Hashing, per cent:', done: Math.floor(fraction * 100), total: 100 });
    const response = responseFrom({ path });
    return matchResponse(labelOf(response), against, hasherOf(response, INLINE, { onProgress }), SHOWN);
  });
  await print(json ? [safeJson(toJson(answer, concerned())), '\n'] : asLines(describe(answer)));
  return EXIT_CODES[answer.standing];
}

function toJson({ result, form, digest, headline, notes, nonconformance }: MatchAnswer, receipts: MatchedReceipt[]) {
  return {
    result,
    form: form ?? null,
    summary: headline,
    computed: digest ? `sha256:${digest}` : null,
    notes: nonconformance ? [...notes, nonconformance.finding] : notes,
    fix: nonconformance?.fix ?? null,
    receipts: receipts.map(({ index, verdict, digest, signed, value }) => ({
      index,
      verdict,
      digest,
      signed,
      carried: `sha256:${value}`,
    })),
  };
}

function* describe(answer: MatchAnswer): Generator<string> {
  const { result, tone, headline, form, digest, given, notes, nonconformance, receipts } = answer;
  yield banner(tone, result, headline);
  for (const note of notes) yield `  · ${note}`;
  if (digest) yield `\n${paint('bold', 'This file')}, hashed as ${form}\n  sha256:${digest}`;
  if (given) yield `${paint('bold', 'The digest that you gave')}\n  sha256:${given}`;
  for (const { title, tool, verdict, problem, isSealBroken, digest, value, signed } of receipts.shown) {
    yield `${paint('bold', title)} (${tool}): ${isSealBroken ? `${verdict}, in a pack with a broken seal` : paint(TONES[verdict], verdict)}${problem ? `. ${problem}` : ''}`;
    const kind =
      verdict === 'invalid'
        ? `${digest} digest in an invalid receipt`
        : `${signed ? 'signed' : 'unsigned'} ${digest} digest`;
    yield `  sha256:${value} ${paint('dim', `(${kind})`)}`;
  }
  const left = receipts.count - receipts.shown.length;
  if (left > 0) yield paint('dim', `… and ${plural(left, 'more receipt')}. --json lists them all.`);
  if (nonconformance) yield `\n${nonconformance.finding}\n${paint('bold', 'For the producer:')} ${nonconformance.fix}`;
}
