import { isDenial } from '../model/calls';
import { nameOf, type Entry } from '../model/evidence';
import type { Inspection } from '../inspection/inspector';
import { capitalised, formatCount, plural } from '../text/visible';
import { firstProblem } from '../timeline/rows';
import type { Action, Overview } from '../timeline/view';
import { adviceFor } from '../model/verdict';

/** The verdict in a sentence, and what to do next. `deciding` are the receipts that have the file's verdict. */
export function conclude(
  inspection: Inspection,
  deciding: readonly Entry[],
  keys: number,
): Pick<Overview, 'headline' | 'advice' | 'suggested'> {
  const { verdict, entries, checks, sealers, coverage } = inspection;
  const all = entries.length === 1 ? 'The receipt' : `All ${plural(entries.length, 'receipt')}`;
  const whole = sealers.length > 0 ? `${all} and the seal` : all;
  const some =
    deciding.length === entries.length
      ? all
      : `${formatCount(deciding.length)} of ${plural(entries.length, 'receipt')}`;
  const are = (subject: string): string => `${subject} ${/^(1 of|The receipt$)/.test(subject) ? 'is' : 'are'}`;
  if (verdict === 'verified') {
    const awaits = !coverage.tally && entries.some(({ summary }) => summary?.resultDigest);
    return {
      headline: `${are(whole)} verified, under ${keys === 1 ? 'a key' : 'keys'} that you trust.`,
      advice: 'This proves who signed these words, not that they are true or that no later receipt was left out.',
      suggested: awaits ? ['addResponses'] : [],
    };
  }
  if (verdict === 'self-consistent') {
    const subject = deciding.length === 0 ? 'The seal' : deciding.length === entries.length ? whole : some;
    return {
      headline: `Every check holds, but ${subject.charAt(0).toLowerCase()}${subject.slice(1)} ${/^(1 of|The (seal|receipt)$)/.test(subject) ? 'rests' : 'rest'} on a key that came with the evidence.`,
      advice:
        'Whoever made the file could have made that key. Compare its thumbprint with the one that the issuer publishes, then trust it.',
      suggested: ['trustCarriedKeys', 'trustKeys'],
    };
  }
  if (verdict === 'unsigned') {
    const isMixed = deciding.length < entries.length;
    return {
      headline: isMixed ? `${are(some)} not signed.` : `Nothing here is signed. ${describeCalls(inspection)}`.trim(),
      advice: isMixed
        ? 'Ask the issuer for the signed receipts.'
        : 'Anyone could have written or changed it. Each call shows whether a second record confirms it.',
      suggested: isMixed ? [] : ['addFiles'],
    };
  }
  const [first] = deciding;
  const problem = first
    ? firstProblem(first)
    : checks.find(({ state }) => state === (verdict === 'invalid' ? 'fail' : 'unchecked'));
  const isEvery = deciding.length === entries.length && entries.length > 1;
  const unverified = isEvery
    ? `${entries.length === 2 ? 'Neither receipt' : `None of the ${plural(entries.length, 'receipt')}`} could be verified.`
    : `${some} could not be verified.`;
  const state = verdict === 'invalid' ? `${are(some)} invalid.` : unverified;
  const isCommon = isEvery && deciding.every((entry) => firstProblem(entry)?.message === problem?.message);
  const name = first && nameOf(first, inspection.files.length === 1 ? first : undefined);
  const place = isCommon ? 'For each: ' : name && entries.length > 1 ? `${capitalised(name)}: ` : '';
  return {
    headline: `${first ? `${state} ` : ''}${place}${problem?.message ?? ''}`,
    advice: problem && adviceFor(problem),
    suggested: actionsFor(first, problem?.code),
  };
}

function actionsFor(entry: Entry | undefined, code: string | undefined): Action[] {
  if (entry?.signer?.needs || (code === 'format' && !entry)) return ['trustKeys'];
  if (code === 'key_status' && entry?.verdict === 'unverifiable') return ['trustTime'];
  if (code === 'chain' || code === 'counterparty') return ['addFiles'];
  return code === 'json' ? ['openAsText'] : code === 'worker' || code === 'file' ? ['verifyAgain'] : [];
}

function describeCalls({ activities, entries }: Inspection): string {
  const outcomes = [...activities, ...entries.map(({ summary }) => summary?.call)].flatMap(
    (call) => call?.outcome ?? [],
  );
  const denied = outcomes.filter(isDenial).length;
  if (outcomes.length === 0) return '';
  const doubt = outcomes.includes('denied-or-failed') ? ' or possibly denied' : '';
  if (outcomes.length === 1) return `It tells of one call, whose outcome is “${outcomes[0]}”.`;
  return `It tells of ${plural(outcomes.length, 'call')}: ${denied === 0 ? 'none' : formatCount(denied)} denied${doubt}.`;
}
