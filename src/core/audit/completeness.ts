import type { Inspection } from '../inspection/inspector';
import type { CheckCode } from '../model/checkCodes';
import { signatureHolds } from '../model/evidence';
import { isProblem } from '../model/verdict';
import { isAuthentic } from '../model/witnesses';
import { formatCount, listOf, plural } from '../text/visible';
import { holeRowOf } from '../timeline/chainRows';
import type { Item } from '../timeline/items';
import { endsOf } from './chainEnds';
import type { AuditAnswer, AuditStatement } from './sheet';
import type { Tally } from './tallies';
import { seamsBetween, windowsOf } from './windows';
import { figure, firstStatements, nameWord, say, timeWord, warn } from './words';

const PINNING: CheckCode[] = ['baseline', 'baseline_file', 'expected_head'];

export function isItComplete(inspection: Inspection, items: readonly Item[], tallies: readonly Tally[]): AuditAnswer {
  const { entries, chains, holes, checks, roles, continuity } = inspection;
  const admitted = entries.filter((entry) => entry.summary?.unrecorded && !entry.copyOf && signatureHolds(entry));
  const unrecorded = admitted.reduce((sum, { summary }) => sum + (summary?.unrecorded ?? 0), 0);
  const broken = items.filter(({ kind }) => kind === 'break').length;
  const unread = roles.filter(({ role }) => role === 'suspect').length;
  // An excerpt's hole does not lower the verdict, but the receipts are missing all the same.
  const afterBaseline = new Set(continuity?.chains.flatMap(({ fate, check }) => (fate === 'hole' ? check : [])));
  const failed = checks.filter(
    (check) => afterBaseline.has(check) || (PINNING.includes(check.code) && isProblem(check)),
  );
  const lacking = figure(
    items.filter(({ response }) => response === 'missing').length,
    { response: 'missing' },
    'call',
  );
  const found: (AuditStatement | false)[] = [
    ...firstStatements(failed, 2, 'such chain', ({ state, message }) => ({
      words: [message],
      tone: state === 'fail' ? 'bad' : 'warning',
    })),
    broken > 0 && {
      words: ['A chain breaks, or cannot be followed, in ', figure(broken, { where: { kind: 'break' } }, 'place'), '.'],
      tone: 'bad',
    },
    ...firstStatements(holes, 3, 'hole', (hole) => {
      const { before, next, missing } = hole;
      const name = next.summary?.link?.chain?.name;
      return warn(
        { kind: 'row', text: missing ? plural(missing, 'receipt') : 'At least one receipt', row: holeRowOf(next) },
        ...(name ? [' of ', nameWord(name, '')] : []),
        (missing ?? 1) === 1 ? ' is missing ' : ' are missing ',
        ...(before ? ['between ', timeWord(before.summary?.issuedAt), ' and '] : ['before ']),
        timeWord(next.summary?.issuedAt),
        '.',
      );
    }),
    unrecorded > 0 && warn(`The receipts say that ${plural(unrecorded, 'call')} went unrecorded.`),
    lacking.count > 0 && warn('The response to ', lacking, ' is missing or altered.'),
    unread > 0 && warn(`${plural(unread, 'file')} might hold receipts, and could not be read.`),
  ];
  const problems = found.filter((statement) => statement !== false);
  const isAbsent = holes.length + unrecorded + lacking.count > 0 || failed.some(({ state }) => state !== 'unchecked');
  const doubts = [...tellDoubts(inspection, tallies), ...tellEnds(inspection)].filter(
    (statement) => statement !== false,
  );
  const isUnbroken =
    chains.length > 0 &&
    holes.length + broken === 0 &&
    chains.every(isOneSignedStretch) &&
    tallies.every(({ standing }) => standing !== 'doubtful');
  const continued = continuity?.chains.filter(({ fate }) => fate === 'continued').length ?? 0;
  const each = chains.length === 1 ? 'the chain' : `each of the ${formatCount(chains.length)} chains`;
  const assurances = [
    isUnbroken && say(`No receipt is missing between the first and the last of ${each}.`),
    continued > 0 &&
      say(`${plural(continued, 'chain')} ${continued === 1 ? 'continues' : 'continue'} the earlier report.`),
  ].filter((statement) => statement !== false);
  const isProved = isUnbroken && problems.length + doubts.length === 0 && inspection.verdict === 'verified';
  return {
    id: 'completeness',
    question: 'Is it complete?',
    brief: isAbsent ? 'No.' : isProved ? 'Each chain here is, from end to end.' : 'That is not proved.',
    statements: [...problems, ...assurances, ...doubts],
  };
}

/** Whoever removes a receipt can mend the links around it, unless they are signed. */
function isOneSignedStretch({ stretches: [only, ...others] }: Inspection['chains'][number]): boolean {
  return only !== undefined && others.length === 0 && only.records.every(isAuthentic);
}

/** What keeps the evidence from showing that nothing was removed. */
function tellDoubts(inspection: Inspection, tallies: readonly Tally[]): (AuditStatement | false)[] {
  const { chains, containers } = inspection;
  const tallyOf = (wanted: Tally['standing']) => tallies.find(({ standing }) => standing === wanted);
  const gaps = seamsBetween(windowsOf(inspection)).filter(({ kind }) => kind === 'uncovered');
  const brokenSeals = containers.filter(({ seal }) => seal === 'broken').map(({ file }) => file.label);
  const hasUnlinked = tallyOf('signed')?.calls.some(({ isChained }) => !isChained) === true;
  return [
    brokenSeals.length > 0 && { words: [`The seal is broken on ${listOf(brokenSeals, 2)}.`], tone: 'bad' },
    tallyOf('doubtful') !== undefined && warn('Where a receipt is in doubt, so is the chain around it.'),
    ...firstStatements(gaps, 2, 'such period', ({ from, to }) =>
      warn('No sealed pack covers ', timeWord(from), ' to ', timeWord(to), '.'),
    ),
    chains.length === 0 && say('There is no chain, so a removed record would leave no trace.'),
    chains.length > 0 && hasUnlinked && say('Some receipts are in no chain, so a removed one would leave no trace.'),
    chains.length > 0 &&
      tallyOf('unsigned') !== undefined &&
      say('Nothing shows whether the unsigned records are complete.'),
  ];
}

function tellEnds(inspection: Inspection): (AuditStatement | false)[] {
  const { chains } = inspection;
  const ends = chains.map(endsOf(inspection));
  const ofChains = (count: number, all: string): string =>
    chains.length === 1
      ? 'the chain'
      : `${count === chains.length ? all : formatCount(count)} of the ${plural(chains.length, 'chain')}`;
  const [late, open] = [ends.filter(({ start }) => !start).length, ends.filter(({ end }) => !end).length];
  return [
    late > 0 && say(`The start of ${ofChains(late, 'each')} was not supplied.`),
    open > 0 && warn(`Nothing pins the end of ${ofChains(open, 'any')}, so later receipts may have been left out.`),
  ];
}
