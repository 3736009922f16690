// Calls, denials and approvals, counted apart for what is signed and what is not.
import { groupBy } from '../collections';
import { OUTCOMES, type Outcome } from '../model/calls';
import { capitalised } from '../text/visible';
import type { Approval, Standing, Traits } from '../timeline/narrowing';
import type { AuditAnswer, AuditSection, AuditTable, Phrase, AuditStatement, Word } from './sheet';
import type { Counted, Tally } from './tallies';
import { figure, firstStatements, joined, largestFirst, nameWord, say, someOf, tableOf, totalOf } from './words';

const STANDINGS: Record<Standing, { word: string; title: string; caption: string }> = {
  doubtful: {
    word: 'in doubt',
    title: 'Calls in doubt',
    caption: 'Their receipts are invalid or could not be verified. Do not rely on these figures.',
  },
  signed: { word: 'signed', title: 'Signed calls', caption: 'A receipt whose checks hold states each outcome.' },
  unsigned: {
    word: 'unsigned',
    title: 'Unsigned calls',
    caption: 'No signature covers these outcomes. Anyone could have written or changed them.',
  },
};

const APPROVALS: Record<Approval, string> = {
  approved: 'Approved',
  rejected: 'Rejected',
  denied: 'Denied',
  ran: 'Ran after being held',
  waiting: 'Held, with no decision here',
};

export const outcomeName = (outcome: Outcome): string =>
  outcome === 'rate-limited' ? outcome : outcome.replaceAll('-', ' ');

export function activitySection(tally: Tally): AuditSection {
  const { title, caption } = STANDINGS[tally.standing];
  return {
    id: tally.standing,
    title,
    caption,
    tables: [...callTables(tally), ...denialTable(tally), ...approvals(tally)],
  };
}

function callTables({ standing, calls }: Tally): AuditTable[] {
  const all = groupBy(calls, (call) => call.outcome);
  const outcomes = OUTCOMES.filter((outcome) => all.has(outcome));
  const countsOf = (members: Counted[], traits: Traits): Phrase[] => {
    const where: Traits = { kind: 'call', standing, ...traits };
    const byOutcome = members === calls ? all : groupBy(members, (call) => call.outcome);
    const cells = outcomes.map((outcome) => {
      const count = totalOf(byOutcome.get(outcome));
      return count ? [figure(count, { where, outcome })] : [];
    });
    return [[figure(totalOf(members), { where })], ...cells];
  };
  const columns = ['#Calls', ...outcomes.map((outcome) => `#${capitalised(outcomeName(outcome))}`)];
  const total = [['Total'], ...countsOf(calls, {})];
  return (['agent', 'tool'] as const).flatMap((by) =>
    tableOf(
      { id: `${by}s`, title: `${STANDINGS[standing].title}, by ${by}`, columns: [capitalised(by), ...columns], total },
      largestFirst(groupBy(calls, (row) => row[by])),
      ([name, members]) => [[nameWord(name, `No ${by} named`)], ...countsOf(members, { [by]: name })],
    ),
  );
}

const reasonWord = (text: string): Word => (text ? { kind: 'quote', text } : 'No reason given');

function toolsOf(items: readonly Counted[], most: number): Phrase {
  return someOf(largestFirst(groupBy(items, (row) => row.tool)), most, ([tool]) => nameWord(tool, 'unnamed'));
}

function denialTable({ standing, refusals, byReason }: Tally): AuditTable[] {
  const total = [['Total'], [], [figure(totalOf(refusals), { deniedOnly: true, where: { standing } })]];
  return tableOf(
    {
      id: 'denials',
      title: `Denials (${STANDINGS[standing].word}), by reason`,
      columns: ['Reason', 'Tools', '#Denials'],
      total,
    },
    byReason,
    ([reason, members]) => [
      [reasonWord(reason)],
      toolsOf(members, 3),
      [figure(totalOf(members), { deniedOnly: true, where: { standing, reason } })],
    ],
  );
}

function approvals({ standing, rows }: Tally): AuditTable[] {
  const groups = [...groupBy(rows, (row) => row.approval)].flatMap(([approval, held]) =>
    largestFirst(groupBy(held, (row) => row.approver)).map(([approver, members]) => ({ approval, approver, members })),
  );
  return tableOf(
    { id: 'approvals', title: `Approvals (${STANDINGS[standing].word})`, columns: ['Decision', 'By', 'For', '#Count'] },
    groups,
    ({ approval, approver, members }) => [
      [APPROVALS[approval]],
      [nameWord(approver, 'Nobody named')],
      toolsOf(members, 3),
      [figure(totalOf(members), { where: { standing, approval, approver } })],
    ],
  );
}

export function whatWasDenied(tallies: readonly Tally[]): AuditAnswer {
  const answer = (statements: AuditStatement[]): AuditAnswer => ({
    id: 'denials',
    question: 'What was denied?',
    statements,
  });
  const sumOf = (list: 'calls' | 'refusals'): number => tallies.reduce((sum, tally) => sum + totalOf(tally[list]), 0);
  const calls = figure(sumOf('calls'), { where: { kind: 'call' } }, 'call');
  const denying = tallies.filter(({ refusals }) => refusals.length > 0);
  const [first, ...others] = denying;
  if (!first)
    return answer([calls.count > 0 ? say('No denial is recorded among ', calls, '.') : say('There are no calls.')]);

  const shares = denying.map(({ standing, refusals }): Phrase => [
    figure(totalOf(refusals), { deniedOnly: true, where: { standing } }),
    ` ${STANDINGS[standing].word}`,
  ]);
  const reasons = denying
    .flatMap(({ standing, byReason }) => byReason.map(([reason, members]) => ({ standing, reason, members })))
    .sort((a, b) => totalOf(b.members) - totalOf(a.members));
  return answer([
    say(
      figure(sumOf('refusals'), { deniedOnly: true }, 'denial'),
      ' among ',
      calls,
      ...(others.length > 0
        ? [': ', ...joined(shares)]
        : [`, ${sumOf('refusals') > 1 ? 'all ' : ''}${STANDINGS[first.standing].word}`]),
      '.',
    ),
    ...firstStatements(reasons, 4, 'reason', ({ standing, reason, members }) =>
      say(
        figure(totalOf(members), { deniedOnly: true, where: { standing, reason } }),
        standing === 'signed' ? ' of ' : ` ${STANDINGS[standing].word}, of `,
        ...toolsOf(members, 2),
        ': ',
        reasonWord(reason),
      ),
    ),
  ]);
}
