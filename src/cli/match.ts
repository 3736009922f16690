import { responseFrom } from '../core/intake/inputs';
import type { Inspection } from '../core/inspection/inspector';
import { INLINE } from '../core/inspection/pool';
import { safeJson } from '../core/report/json';
import { matchResponse } from '../core/match/matchResponse';
import { plural } from '../core/text/visible';
import { TONES } from '../core/timeline/findings';
import type { MatchAnswer } from '../core/match/view';
import type { Options } from './options';
import { asLines, banner, paint, print, withProgress } from './terminal';

const SHOWN = 10;

export async function match(inspection: Inspection, { paths: [, path = ''], json }: Options): Promise<number> {
  const answer = await withProgress((show) => {
    const onProgress = (fraction: number): void =>
      show({ label: 'Hashing, per cent:', done: Math.floor(fraction * 100), total: 100 });
    return matchResponse({ response: responseFrom({ path }), inspections: [inspection] }, INLINE, { onProgress });
  });
  await print(json ? [safeJson(toJson(answer)), '\n'] : asLines(describe(answer)));
  if (answer.tone === 'good') return 0;
  return answer.tone === 'bad' || (answer.result === 'no-digest' && inspection.verdict === 'invalid') ? 1 : 2;
}

function toJson({ result, form, digest, headline, notes, receipts }: MatchAnswer): object {
  return {
    result,
    form: form ?? null,
    summary: headline,
    computed: digest ? `sha256:${digest}` : null,
    notes,
    receipts: receipts.map(({ index, verdict, digest, signed, value }) => ({
      index,
      verdict,
      digest,
      signed,
      carried: `sha256:${value}`,
    })),
  };
}

function* describe({ result, tone, headline, form, digest, notes, receipts }: MatchAnswer): Generator<string> {
  yield banner(tone, result, headline);
  for (const note of notes) yield `  · ${note}`;
  if (digest) yield `\n${paint('bold', 'This file')}, hashed as ${form}\n  sha256:${digest}`;
  for (const { title, tool, verdict, problem, digest, value, signed } of receipts.slice(0, SHOWN)) {
    yield `${paint('bold', title)} (${tool}): ${paint(TONES[verdict], verdict)}${problem ? `. ${problem}` : ''}`;
    yield `  sha256:${value} ${paint('dim', `(${signed ? 'signed' : 'unsigned'} ${digest} digest)`)}`;
  }
  if (receipts.length > SHOWN) yield paint('dim', `… and ${plural(receipts.length - SHOWN, 'more receipt')}.`);
}
