// What a receipt says happened to a call, in the timeline's terms and in words.
import { sha256Hex } from '../../bytes';
import { isObject, membersOf, textOf, type JsonObject } from '../../json/value';
import type { Explanation, Outcome, Passage, Stage } from '../../model/calls';
import type { Call } from '../../model/receipt';
import { glimpseOf } from '../../text/glimpse';
import type { Marks } from '../../text/markCounts';
import { markJson } from '../../text/marked';
import { cite, plural, visible } from '../../text/visible';
import { readControl } from './position';
import { integerOf, stringOf } from './signing';

type Story = Explanation & { passages: Passage[] };

interface Ruling {
  outcome: Outcome;
  /** Goes between "Pipelock" and the call. */
  verb: string;
  state: Stage['state'];
  flag?: string;
}

const RULINGS = new Map<unknown, Ruling>([
  ['block', { outcome: 'denied', verb: 'blocked', state: 'stopped' }],
  ['allow', { outcome: 'allowed', verb: 'allowed', state: 'passed' }],
  ['warn', { outcome: 'allowed', verb: 'allowed, with a warning,', state: 'passed', flag: 'with a warning' }],
  ['strip', { outcome: 'allowed', verb: 'stripped content from', state: 'passed', flag: 'content stripped' }],
  ['forward', { outcome: 'allowed', verb: 'forwarded', state: 'passed', flag: 'forwarded' }],
  ['redirect', { outcome: 'allowed', verb: 'redirected', state: 'passed', flag: 'redirected' }],
  ['ask', { outcome: 'awaiting-approval', verb: 'asked for approval of', state: 'held' }],
  ['defer', { outcome: 'awaiting-approval', verb: 'put off its decision on', state: 'held' }],
]);
const UNKNOWN: Ruling = {
  outcome: 'observed',
  verb: 'gave an unknown verdict on',
  state: 'unknown',
  flag: 'unknown verdict',
};

const CONTROL_TITLES = { open: 'session opened', heartbeat: 'heartbeat', close: 'session closed' };
/** A v2 receipt is written straight after the v1 receipt that it repeats. */
const TWIN_WITHIN_MS = 10_000;

const rulingOf = ({ verdict }: JsonObject): Ruling => RULINGS.get(verdict) ?? UNKNOWN;
const titleOf = ({ method, target }: JsonObject): string =>
  [textOf(method), textOf(target) ?? 'unnamed target'].filter(Boolean).join(' ');
/** A URL's login, query and fragment are the call's arguments, which a tool's name would carry into every report. */
const toolOf = (body: JsonObject): string => titleOf(body).replace(/(:\/\/)(?:[^/?#]*@)?([^?#]*)[^]*/, '$1$2');
const reasonOf = (...parts: unknown[]): string | undefined =>
  parts.filter(textOf).join(': ').slice(0, 300) || undefined;

/** The two versions share no id, so a twin is known by what it says and by who signed it. */
function twinHandle({ verdict, target }: JsonObject, key = ''): string {
  return sha256Hex(`${key} ${stringOf(verdict)} ${stringOf(target)}`);
}

export function actionCall(action: JsonObject, key?: string): Call {
  const control = readControl(action);
  const run = textOf(action.session_id) ?? textOf(action.run_nonce);
  if (control) return { role: 'other', title: CONTROL_TITLES[control.kind], run };
  const { outcome, flag } = rulingOf(action);
  const phase = action.decision_phase;
  const deferral = textOf(action.defer_id) && `${key} ${stringOf(action.defer_id)}`;
  const isResolution = phase === 'resolution';
  return {
    role: phase === 'outcome' ? 'result' : 'decision',
    title: toolOf(action),
    outcome: phase === 'outcome' && outcome === 'allowed' ? 'observed' : outcome,
    reason: reasonOf(action.layer, action.pattern),
    flag,
    agent: textOf(action.actor),
    run,
    invocation: textOf(phase) && textOf(action.action_id) && `${key} ${stringOf(action.action_id)}`,
    policyDigest: textOf(action.policy_hash),
    handles: deferral && !isResolution ? [twinHandle(action, key), deferral] : [twinHandle(action, key)],
    continues: deferral && isResolution ? { handle: deferral } : undefined,
  };
}

function isDecision({ payload_kind }: JsonObject): boolean {
  return payload_kind === 'proxy_decision' || payload_kind === 'proxy_decision_with_spans';
}

export function evidenceCall(receipt: JsonObject, key?: string): Call {
  if (!isDecision(receipt)) return { role: 'other', title: textOf(receipt.payload_kind) ?? 'a statement' };
  const payload = membersOf(receipt.payload);
  const { outcome, flag } = rulingOf(payload);
  return {
    role: 'decision',
    title: toolOf(payload),
    outcome,
    reason: reasonOf(payload.winning_source, payload.rule_id),
    flag,
    // The proxy usually signs these in its own name, which says nothing of the agent.
    agent: receipt.actor === 'pipelock' ? undefined : textOf(receipt.actor),
    policyDigest: textOf(receipt.policy_hash),
    continues: { handle: twinHandle(payload, key), within: TWIN_WITHIN_MS },
  };
}

export function queryOf({ target }: JsonObject): string | undefined {
  const start = stringOf(target).search(/[?#]/);
  return start < 0 ? undefined : glimpseOf(stringOf(target).slice(start)).glimpse;
}

/** Secrets that were taken out of the request, which are only counted, and those replaced in the target. */
export function redactionsIn({ redaction, target, decision_phase }: JsonObject): Marks | undefined {
  // An outcome repeats the target of its intent.
  const inTarget = decision_phase === 'outcome' ? 0 : stringOf(target).split('[redacted-').length - 1;
  const redactions = Math.max(0, integerOf(membersOf(redaction).total_redactions)) + inTarget;
  return redactions > 0 ? { quotes: 0, redactions, removed: 0, tags: 0 } : undefined;
}

function factsAmong(body: JsonObject, names: string): Stage['facts'] {
  return markJson(Object.fromEntries(names.split(' ').flatMap((name) => (body[name] ? [[name, body[name]]] : []))));
}

function passageOf(title: string, caption: string, value: JsonObject[string]): Passage[] {
  return typeof value === 'object' && value !== null ? [{ title, caption, fields: markJson(value) }] : [];
}

function tell(sentence: string, body: JsonObject, layer: unknown, pattern: unknown): string {
  const where = textOf(layer) ? ` at ${cite(layer)}` : '';
  const silence = !where && rulingOf(body).state === 'stopped' ? ', and the receipt gives no reason' : '';
  return `${sentence}${where}${textOf(pattern) ? `: ${cite(pattern, 300)}` : silence}.`;
}

const decided = (body: JsonObject): string => `Pipelock ${rulingOf(body).verb} ${visible(titleOf(body), 200)}`;

export function explainAction(action: JsonObject): Story {
  const control = readControl(action);
  if (control)
    return plainStory(explainControl(control.kind, membersOf(membersOf(action.session_control)[control.kind])));
  const { verb, state } = rulingOf(action);
  const { layer, pattern, redaction, decision_phase: phase } = action;
  const isResult = phase === 'outcome' && state === 'passed';
  const stages: Stage[] = [];
  if (textOf(action.taint_decision) && !isResult) {
    stages.push({
      title: 'Taint check',
      state: action.taint_decision === 'allow' ? 'passed' : 'unknown',
      text: `Its opinion was ${cite(action.taint_decision)}. That is one check, and not the verdict.`,
      facts: factsAmong(action, 'taint_decision_reason session_taint_level session_contaminated authority_kind'),
    });
  }
  const members =
    'verdict layer pattern severity transport resolution_source resolution_policy contract_rule_id policy_hash';
  stages.push({
    title: isResult ? 'Outcome' : phase === 'resolution' ? 'Resolution' : 'Firewall',
    state,
    text: isResult ? 'Pipelock recorded how the call ended.' : `It ${verb} the call.`,
    facts: factsAmong(action, isResult ? 'pattern' : members),
  });
  const count = integerOf(membersOf(redaction).total_redactions);
  const answer = isResult
    ? tell(`Pipelock recorded the outcome of ${visible(titleOf(action), 200)}`, action, undefined, pattern)
    : tell(decided(action), action, layer, pattern);
  return {
    answer: count > 0 ? `${answer} It redacted ${plural(count, 'value')}.` : answer,
    stages,
    advice:
      state === 'stopped' && textOf(layer)
        ? [`If the call should pass, look at what Pipelock’s configuration sets for ${cite(layer)}.`]
        : [],
    passages: [
      ...passageOf('Redactions', 'Pipelock counts the values that it replaced, and keeps none of them.', redaction),
      ...passageOf('Browser shield', 'What Pipelock rewrote in the page.', action.shield),
      ...passageOf(
        'Sources of taint',
        'What the session had read that Pipelock distrusts.',
        action.recent_taint_sources,
      ),
    ],
  };
}

function explainControl(kind: keyof typeof CONTROL_TITLES, body: JsonObject): string {
  if (kind === 'open') return `Pipelock started a run, and recorded it in session ${cite(body.recorder_session)}.`;
  if (kind === 'heartbeat') return 'Pipelock recorded that it was still running. This is no call.';
  return `Pipelock ended its run (${cite(body.close_reason)}), with ${plural(integerOf(body.receipt_count), 'action receipt')} in the chain.`;
}

export function explainEvidence(receipt: JsonObject): Story {
  const payload = isObject(receipt.payload) ? receipt.payload : {};
  if (!isDecision(receipt))
    return plainStory(`This receipt holds no call. It is of the kind ${cite(receipt.payload_kind)}.`);
  const stage: Stage = {
    title: 'Deciding source',
    state: rulingOf(payload).state,
    text: `The verdict came from ${cite(payload.winning_source)}.`,
    facts: factsAmong(payload, 'rule_id policy_sources'),
  };
  const caption = 'Each match_hash is keyed with a secret of the issuer’s, so it cannot be checked here.';
  return {
    answer: tell(decided(payload), payload, payload.winning_source, payload.rule_id),
    stages: textOf(payload.winning_source) ? [stage] : [],
    advice: [],
    passages: passageOf('What matched', caption, payload.source_spans),
  };
}

export function plainStory(answer: string): Story {
  return { answer, stages: [], advice: [], passages: [] };
}
