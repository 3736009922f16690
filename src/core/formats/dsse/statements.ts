// What an envelope's payload means, for the in-toto statements that we know.
import { groupBy } from '../../collections';
import { isObject, itemsOf, membersOf, numberOf, textOf, type Json, type JsonObject } from '../../json/value';
import type { Outcome } from '../../model/calls';
import type { Call, Receipt } from '../../model/receipt';
import { fail, note, pass, unchecked, type Check } from '../../model/verdict';
import { markJson } from '../../text/marked';
import { cite, plural, visible } from '../../text/visible';
import { parseTime } from '../../time';
import { explainCall } from '../common/policyStory';

interface Statement extends Pick<Receipt, 'checks' | 'explain'> {
  call: Call;
  issuedAt?: number;
}

const READERS = new Map<unknown, (statement: JsonObject, signatures: JsonObject[]) => Statement>([
  ['https://asqav.com/receipt/action/v1', readAction],
  ['https://pipelab.org/attestation/fleet-receipt/v1', readFleetReport],
]);

export function readStatement(payloadType: string, payload: Json | undefined, signatures: JsonObject[]): Statement {
  const statement = membersOf(payload);
  const isStatement =
    payloadType === 'application/vnd.in-toto+json' && statement._type === 'https://in-toto.io/Statement/v1';
  const known = isStatement ? READERS.get(statement.predicateType)?.(statement, signatures) : undefined;
  if (known) return known;
  const kind = (isStatement ? textOf(statement.predicateType) : undefined) ?? payloadType;
  const answer = `Its content, of type ${cite(kind)}, is not interpreted: only the signature is checked.`;
  return {
    call: { role: 'other', title: kind, flag: 'content not interpreted', isOpaque: true },
    checks: [note('structure', answer, ['payloadType'])],
    explain: () => ({ answer, stages: [], advice: [] }),
  };
}

const OUTCOMES = new Map<unknown, Outcome>([
  ['allow', 'allowed'],
  ['permit', 'allowed'],
  ['deny', 'denied'],
  ['rate_limit', 'rate-limited'],
]);

function readAction(statement: JsonObject): Statement {
  const predicate = membersOf(statement.predicate);
  const call: Call = {
    role: 'decision',
    title: textOf(predicate.tool_name) ?? textOf(predicate.action_ref) ?? 'an action',
    outcome: OUTCOMES.get(predicate.decision) ?? 'observed',
    reason: textOf(predicate.reason)?.slice(0, 300),
    agent: textOf(predicate.agent_id),
  };
  const named = call.agent
    ? pass('structure', 'It attests one action of a named agent.')
    : unchecked('structure', 'It names no agent.', ['payload']);
  return {
    call,
    checks: [named],
    explain: () => explainCall(call, { action_ref: predicate.action_ref, type: predicate.type }),
  };
}

function readFleetReport(statement: JsonObject, signatures: JsonObject[]): Statement {
  const predicate = membersOf(statement.predicate);
  const { summary, reportWindow, completeness, fleetId, generatedAt } = predicate;
  const total = numberOf(membersOf(summary).totalActions) ?? 0;
  const answer = `This report sums up ${plural(total, 'action')} of the fleet ${cite(fleetId)}. It holds no single call.`;
  const caption = 'The report’s own figures. The receipts behind them are not in it.';
  const problems = [...checkPurpose(signatures), ...fleetProblems(statement, predicate)];
  return {
    call: { role: 'other', title: `fleet report of ${visible(textOf(fleetId) ?? 'an unnamed fleet', 80)}` },
    issuedAt: parseTime(generatedAt),
    checks:
      problems.length > 0
        ? problems
        : [pass('structure', 'Its tables add up, and its batches neither repeat nor overlap.')],
    explain: () => ({
      answer,
      stages: [],
      advice: [],
      passages: [{ title: 'Summary', caption, fields: markJson({ reportWindow, summary, completeness }) }],
    }),
  };
}

function checkPurpose(signatures: JsonObject[]): Check[] {
  const at = signatures.findIndex(({ key_purpose: purpose }) => purpose !== 'fleet-report-signing');
  const message = `A fleet report’s key has to be for fleet-report-signing, but its unsigned key_purpose is ${cite(signatures[at]?.key_purpose)}.`;
  return at < 0 ? [] : [unchecked('structure', message, ['signatures', at, 'key_purpose'])];
}

function* fleetProblems(statement: JsonObject, predicate: JsonObject): Generator<Check> {
  const broken = (message: string): Check => fail('structure', message, ['payload']);
  const summary = membersOf(predicate.summary);
  if (predicate.verificationLevel !== 'L1')
    yield unchecked(
      'structure',
      `Its level ${cite(predicate.verificationLevel)} is not one that can be checked here.`,
      ['payload'],
    );
  for (const [name, table] of Object.entries(summary)) {
    const counts = name.startsWith('by') && isObject(table) ? Object.values(table) : [];
    const sum = counts.reduce((sum: number, count) => sum + (numberOf(count) ?? NaN), 0);
    if (counts.length > 0 && sum !== numberOf(summary.totalActions))
      yield broken(`Its table ${cite(name)} does not add up to totalActions.`);
  }
  const batches = itemsOf(predicate.sourceBatches).map(membersOf);
  const from = (batch: JsonObject): number => numberOf(batch.seqStart) ?? 0;
  for (const own of groupBy(batches, ({ orgId, fleetId, instanceId }) =>
    JSON.stringify([orgId, fleetId, instanceId]),
  ).values()) {
    const overlaps = own
      .sort((a, b) => from(a) - from(b))
      .some((batch, at) => at > 0 && from(batch) <= (numberOf(own[at - 1]?.seqEnd) ?? 0));
    if (overlaps || new Set(own.map(({ batchId }) => batchId)).size < own.length)
      yield broken(`The batches of ${cite(own[0]?.instanceId)} repeat or overlap.`);
  }
  const hashes = new Set(batches.map(({ envelopeHash }) => envelopeHash));
  if (!itemsOf(statement.subject).every((subject) => hashes.has(membersOf(membersOf(subject).digest).sha256)))
    yield broken('One of its subjects is not among its batches.');
}
