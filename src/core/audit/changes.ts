// Words and tables for what `periods.ts` finds.
import { capitalised } from '../text/visible';
import { outcomeName } from './activity';
import { changesOf, outcomeChangesOf, periodsOf, streamsOf } from './periods';
import type { CallStream, OutcomeChange, Period, OutcomesUnder, PolicyOrKey } from './periods';
import type { AuditSection, AuditTable, Phrase, AuditStatement } from './sheet';
import type { Counted } from './tallies';
import { agentWord, digestWord, figure, firstStatements, joined, nameWord } from './words';
import { say, someOf, tableOf, timeWord, warn } from './words';

export interface Changes {
  policies: Period[];
  statements: AuditStatement[];
  section: AuditSection;
}

export function describeChanges(signedCalls: readonly Counted[]): Changes {
  const streams = streamsOf(signedCalls);
  const [policies, keys] = [periodsOf(signedCalls, 'policy'), periodsOf(signedCalls, 'key')];
  const outcomes = outcomeChangesOf(streams);
  const changed = [
    ...firstStatements(outcomes, 3, 'changed outcome', tellOutcome),
    ...tellChanges(streams, 'policy'),
    ...tellChanges(streams, 'key'),
  ];
  const unchanged =
    signedCalls.length === 0
      ? 'There are no signed calls to compare.'
      : policies.length === 0
        ? 'No agent changed its key. The signed calls name no policy.'
        : 'No agent’s signed calls changed their policy digest or key.';
  return {
    policies,
    statements: changed.length > 0 ? changed : [say(unchanged)],
    section: {
      id: 'periods',
      title: 'Policies and keys',
      caption:
        'From signed calls, by the times that they claim. An outcome can also depend on a call’s arguments, so a change of policy or key need not be its cause.',
      tables: [...outcomeTable(outcomes), ...periodTable(policies, 'policy'), ...periodTable(keys, 'key')],
    },
  };
}

const again = (times: number): string => (times === 1 ? '' : times === 2 ? ', and back' : ', and back and forth');

function tellChanges(streams: readonly CallStream[], subject: PolicyOrKey): AuditStatement[] {
  return firstStatements(changesOf(streams, subject), 2, `${subject} change`, (change) => {
    const agents = change.agents.filter(Boolean);
    return say(
      `The ${subject}`,
      ...(agents.length > 0 ? [' of ', ...someOf(agents, 2, agentWord)] : []),
      ' went from ',
      digestWord(change.before),
      ' to ',
      digestWord(change.after),
      ' by ',
      timeWord(change.first.time),
      `${again(change.times)}.`,
    );
  });
}

function outcomesUnder({ among, subject }: OutcomeChange, { value, outcomes }: OutcomesUnder): Phrase {
  const where = { kind: 'call', standing: 'signed', ...among, [subject]: value } as const;
  return joined(
    [...outcomes].map(([outcome, count]) => [figure(count, { where, outcome }), ` ${outcomeName(outcome)}`]),
  );
}

function tellOutcome(change: OutcomeChange): AuditStatement {
  return (change.isReversal ? warn : say)(
    nameWord(change.among.tool, 'An unnamed tool'),
    ...(change.among.agent ? [' by ', agentWord(change.among.agent)] : []),
    ': ',
    ...outcomesUnder(change, change.before),
    ` under one ${change.subject}, then `,
    ...outcomesUnder(change, change.after),
    ` under the next${again(change.times)}.`,
  );
}

function outcomeTable(changes: readonly OutcomeChange[]): AuditTable[] {
  const columns = ['Tool', 'Agent', 'Before', 'After', 'Between', 'First call after'];
  return tableOf({ id: 'outcomes', title: 'Tools whose outcome changed', columns }, changes, (change) => [
    [nameWord(change.among.tool, 'No tool named')],
    [agentWord(change.among.agent)],
    outcomesUnder(change, change.before),
    outcomesUnder(change, change.after),
    [`${change.subject} `, digestWord(change.before.value), ' and ', digestWord(change.after.value)],
    [timeWord(change.first.time), again(change.times)],
  ]);
}

function periodTable(periods: readonly Period[], subject: PolicyOrKey): AuditTable[] {
  const columns = [capitalised(subject), 'First call', 'Last call', 'Agents', '#Calls'];
  return tableOf({ id: subject, title: `Periods of each ${subject}`, columns }, periods, (period) => [
    [digestWord(period.value), period.isIntermittent ? ' (on and off)' : ''],
    [timeWord(period.from)],
    [timeWord(period.to)],
    someOf([...period.agents], 3, agentWord),
    [figure(period.calls, period.rows)],
  ]);
}
