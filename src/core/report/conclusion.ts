import type { Inspection } from '../inspection/inspector';
import { countUnlisted } from '../intake/repeatedFindings';
import { isDenial } from '../model/calls';
import type { CheckCode } from '../model/checkCodes';
import { nameOf, type Entry } from '../model/evidence';
import { adviceFor } from '../model/verdict';
import { capitalised, formatCount, plural } from '../text/visible';
import { firstProblem } from '../timeline/rows';
import type { Action, Overview } from '../timeline/view';

type Conclusion = Pick<Overview, 'headline' | 'advice' | 'suggested'>;

/** The subject of a sentence. */
interface Subject {
  words: string;
  isOne: boolean;
}

const are = ({ words, isOne }: Subject): string => `${words} ${isOne ? 'is' : 'are'}`;

/** The verdict in a sentence, and what to do next. `receipts` leaves out copies. */
export function conclude(inspection: Inspection, receipts: readonly Entry[], keys: number): Conclusion {
  const { verdict, sealers, coverage } = inspection;
  const deciding = receipts.filter((entry) => entry.verdict === verdict);
  const unlisted = countUnlisted(inspection.unlisted);
  const [total, decided] = [receipts.length + unlisted, deciding.length + (verdict === 'unverifiable' ? unlisted : 0)];
  const isEvery = decided === total;
  const all = { words: total === 1 ? 'The receipt' : `All ${plural(total, 'receipt')}`, isOne: total === 1 };
  const whole =
    sealers.length > 0 ? { words: `${all.words} and the ${sealers.length > 1 ? 'seals' : 'seal'}`, isOne: false } : all;
  const some = isEvery
    ? all
    : { words: `${formatCount(decided)} of ${plural(total, 'receipt')}`, isOne: decided === 1 };
  const trusted = `verified, under ${keys === 1 ? 'a key' : 'keys'} that you trust.`;
  if (verdict === 'verified') {
    return {
      headline: `${are(whole)} ${trusted}`,
      advice: 'This proves who signed these words, not that they are true.',
      suggested: !coverage.tally && receipts.some(({ summary }) => summary?.resultDigest) ? ['addResponses'] : [],
    };
  }
  if (verdict === 'incomplete') {
    const problem = inspection.checks.find(({ state }) => state === 'missing');
    const isOfResponses = problem?.code === 'responses';
    // Holes and responses are counted beside this sentence.
    const isCounted = isOfResponses || inspection.holes.some(({ check }) => check.state === 'missing');
    return {
      headline: `${isCounted ? '' : `${problem?.message} `}${are({ ...whole, words: `${whole.words} here` })} ${trusted}`,
      advice: problem && adviceFor(problem),
      suggested: [isOfResponses ? 'addResponses' : 'addFiles'],
    };
  }
  if (verdict === 'self-consistent') {
    const { words, isOne } = deciding.length === 0 ? { words: 'The seal', isOne: true } : isEvery ? whole : some;
    return {
      headline: `Every check holds, but ${words.charAt(0).toLowerCase()}${words.slice(1)} ${isOne ? 'rests' : 'rest'} on a key that came with the evidence.`,
      advice:
        'Whoever made the file could have made that key. Compare its thumbprint with the one that the issuer publishes, then trust it.',
      suggested: ['trustCarriedKeys', 'trustThumbprint', 'trustKeys'],
    };
  }
  if (verdict !== 'unsigned') return describeProblem(inspection, deciding, { decided, total }, some);
  if (!isEvery)
    return { headline: `${are(some)} not signed.`, advice: 'Ask the issuer for the signed receipts.', suggested: [] };
  return {
    headline: `Nothing here is signed. ${describeCalls(inspection)}`.trim(),
    advice: 'Anyone could have written or changed it. Each call shows whether a second record confirms it.',
    suggested: ['addFiles'],
  };
}

function describeProblem(
  { verdict, checks, files, holes }: Inspection,
  deciding: readonly Entry[],
  { decided, total }: { decided: number; total: number },
  some: Subject,
): Conclusion {
  const [first] = deciding;
  const problem = first
    ? firstProblem(first)
    : checks.find(({ state }) => state === (verdict === 'invalid' ? 'fail' : 'unchecked'));
  const isEvery = decided === total && total > 1;
  const unverified = isEvery
    ? `${total === 2 ? 'Neither receipt' : `None of the ${plural(total, 'receipt')}`} could be verified.`
    : `${some.words} could not be verified.`;
  const state = verdict === 'invalid' ? `${are(some)} invalid.` : unverified;
  const isCommon = isEvery && deciding.every((entry) => firstProblem(entry)?.message === problem?.message);
  const isNamed = holes.some(({ check }) => check.message === problem?.message);
  const name = first && nameOf(first, files.length === 1 ? first : undefined);
  const place = isCommon ? 'For each: ' : name && total > 1 && !isNamed ? `${capitalised(name)}: ` : '';
  return {
    headline: `${first ? `${state} ` : ''}${place}${problem?.message ?? ''}`,
    advice: problem && adviceFor(problem),
    suggested: actionsFor(first, problem?.code),
  };
}

function actionsFor(entry: Entry | undefined, code: CheckCode | undefined): Action[] {
  if (entry?.signer?.needs || (code === 'format' && !entry)) return ['trustKeys'];
  if (code === 'key_status' && entry?.verdict === 'unverifiable') return ['trustTime'];
  if (code === 'chain' || code === 'seq' || code === 'counterparty') return ['addFiles'];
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
  const undecided = outcomes.filter((outcome) => outcome === 'observed').length;
  const counts = [
    denied > 0 && `${formatCount(denied)} denied${doubt}`,
    undecided > 0 && `${formatCount(undecided)} with no decision on record`,
  ].filter(Boolean);
  return `It tells of ${plural(outcomes.length, 'call')}${counts.length > 0 ? `: ${counts.join(', and ')}` : ''}.`;
}
