import type { Inspection } from '../inspection/inspector';
import type { CheckCode } from '../model/checkCodes';
import { signatureHolds } from '../model/evidence';
import { isProblem } from '../model/verdict';
import { formatCount, plural } from '../text/visible';
import { holeRowOf } from '../timeline/chainRows';
import type { Item } from '../timeline/items';
import { endsOf } from './chainEnds';
import type { AuditAnswer, Statement } from './sheet';
import type { Tally } from './tallies';
import { seamsBetween, windowsOf } from './windows';
import { figure, firstStatements, nameWord, say, timeWord, warn } from './words';

const PINNING: CheckCode[] = ['baseline', 'baseline_file', 'expected_head'];

export function isItComplete(inspection: Inspection, items: readonly Item[], tallies: readonly Tally[]): AuditAnswer {
  const { entries, chains, holes, checks, roles } = inspection;
  const admitted = entries.filter((entry) => entry.summary?.unrecorded && !entry.copyOf && signatureHolds(entry));
  const unrecorded = admitted.reduce((sum, { summary }) => sum + (summary?.unrecorded ?? 0), 0);
  const broken = items.filter(({ kind }) => kind === 'break').length;
  const unread = roles.filter(({ role }) => role === 'suspect').length;
  const gaps = seamsBetween(windowsOf(inspection)).filter(({ kind }) => kind === 'uncovered');
  const failed = checks.filter((check) => PINNING.includes(check.code) && isProblem(check));
  const lacking = figure(
    items.filter(({ response }) => response === 'missing').length,
    { response: 'missing' },
    'call',
  );
  const found: (Statement | false)[] = [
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
  const hasUnsigned = tallies.some(({ standing }) => standing === 'unsigned');
  const rest: (Statement | false)[] = [
    chains.length === 0 && say('There is no chain, so a removed record would leave no trace.'),
    chains.length > 0 &&
      holes.length + broken === 0 &&
      say(
        `No receipt is missing between the first and the last of ${chains.length === 1 ? 'the chain' : `each of the ${formatCount(chains.length)} chains`}.`,
      ),
    ...firstStatements(gaps, 2, 'such period', ({ from, to }) =>
      warn('No sealed pack covers ', timeWord(from), ' to ', timeWord(to), '.'),
    ),
    ...tellEnds(inspection),
    chains.length > 0 && hasUnsigned && say('Nothing shows whether the unsigned records are complete.'),
  ];
  const statements = [...problems, ...rest.filter((statement) => statement !== false)];
  return { id: 'completeness', question: 'Is it complete?', statements };
}

function tellEnds(inspection: Inspection): (Statement | false)[] {
  const { chains, continuity } = inspection;
  const ends = chains.map(endsOf(inspection));
  const ofChains = (count: number): string =>
    chains.length === 1
      ? 'the chain'
      : `${count === chains.length ? 'all' : `${formatCount(count)} of`} ${plural(chains.length, 'chain')}`;
  const [late, open] = [ends.filter(({ start }) => !start).length, ends.filter(({ end }) => !end).length];
  const continued = continuity?.chains.filter(({ fate }) => fate === 'continued').length ?? 0;
  return [
    continued > 0 &&
      say(`${plural(continued, 'chain')} ${continued === 1 ? 'continues' : 'continue'} the earlier report.`),
    late > 0 && say(`The start of ${ofChains(late)} was not supplied.`),
    open > 0 && warn(`Nothing pins the end of ${ofChains(open)}, so later receipts may have been left out.`),
    open === 0 && chains.length > 0 && say(`The end of ${ofChains(chains.length)} is pinned.`),
  ];
}
