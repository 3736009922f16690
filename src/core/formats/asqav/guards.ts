import { bareDigest, prefixedDigest } from '../../bytes';
import { isObject, membersOf, textOf, type JsonObject } from '../../json/value';
import { fail, note, pass, type Check } from '../../model/verdict';

interface Guard {
  check: Check;
  isBroken(payload: JsonObject): boolean;
}

const guard = (report: typeof fail, member: string, message: string, isBroken: Guard['isBroken']): Guard => ({
  check: report('guard', message, [member]),
  isBroken,
});

const CONTROLS = ['emergency_halt', 'delegation_scope', 'quorum', 'mandate', 'policy', 'content_scan', 'result'];
const DIGESTS = ['result_digest', 'config_manifest_digest', 'cve_inventory_digest', 'executable_hash', 'sbom_digest'];
const RISK_ACCEPTANCE = 'protectmcp:lifecycle:risk_acceptance';

/** The rules that Asqav applies when it signs, each with Asqav's name for it. */
const GUARDS: Guard[] = [
  guard(
    fail,
    'result_digest',
    'It claims to bind a result, yet has no well-formed result_digest (result_bound_missing_result_digest).',
    (p) => p.type === 'protectmcp:observation:result_bound' && !prefixedDigest(p.result_digest),
  ),
  guard(
    fail,
    'capture_topology',
    'Passive telemetry can only observe, yet this is not an observation (false_attestation_guard).',
    (p) => p.capture_topology === 'passive_telemetry' && !textOf(p.type)?.startsWith('protectmcp:observation'),
  ),
  guard(
    note,
    'decision',
    'It refuses a call without giving a reason (missing_reason).',
    (p) => (p.decision === 'deny' || p.decision === 'rate_limit') && !textOf(p.reason),
  ),
  guard(
    note,
    'type',
    'A decision should name a tool, and should not be a mere observation.',
    (p) => p.type === 'protectmcp:decision' && (!textOf(p.tool_name) || p.decision === 'observation'),
  ),
  guard(
    note,
    'config_manifest_digest',
    'A configuration change lacks its manifest’s digest (configuration_change_missing_config_manifest_digest).',
    (p) => p.type === 'protectmcp:lifecycle:configuration_change' && !prefixedDigest(p.config_manifest_digest),
  ),
  ...DIGESTS.map((name) =>
    guard(
      note,
      name,
      `Its ${name} is not “sha256:” and 64 hex digits (${name}_not_sha256_wire_form).`,
      (p) => p[name] != null && !prefixedDigest(p[name]),
    ),
  ),
  guard(
    note,
    'approver_id',
    'A risk was accepted without an approver or a reason (risk_acceptance_missing_required_field).',
    (p) => p.type === RISK_ACCEPTANCE && !(textOf(p.approver_id) && textOf(p.acceptance_reason)),
  ),
  guard(
    note,
    'approver_id',
    'The initiator approved their own risk (risk_acceptance_self_approval_guard).',
    (p) => p.type === RISK_ACCEPTANCE && p.approver_id != null && p.approver_id === p.initiator_id,
  ),
  guard(
    note,
    'risk_snapshot',
    'Risk scores are given without a source (risk_snapshot_numeric_requires_snapshot_source).',
    ({ risk_snapshot: scores }) =>
      isObject(scores) &&
      !scores.snapshot_source &&
      Object.values(scores).some((score) => /^"?\d/.test(JSON.stringify(score))),
  ),
  guard(
    note,
    'commit_sha',
    'Code authorship lacks its repository or commit (code_authorship_missing_required_field).',
    (p) => p.type === 'protectmcp:lifecycle:code_authorship' && !(textOf(p.repo_ref) && textOf(p.commit_sha)),
  ),
  guard(
    note,
    'authored_by',
    'A model is named as author without a source (authored_by_model_requires_attestation_source).',
    ({ authored_by: author }) =>
      isObject(author) && (author.model_id ?? author.model) != null && !author.attestation_source,
  ),
  guard(
    note,
    'authorized_under_mandate',
    'Its mandate is incomplete or unverified (false_mandate_attestation_guard).',
    (p) => p.authorized_under_mandate != null && !isCompleteMandate(membersOf(p.authorized_under_mandate)),
  ),
  guard(
    note,
    'controls_evaluated',
    'It lists a control that is unknown or not shown to have run (false_control_attestation_guard).',
    ({ controls_evaluated: controls }) => controls != null && !(isObject(controls) && areAttested(controls)),
  ),
  guard(
    note,
    'unsigned_gap',
    'It reports that actions before it went unsigned during an outage.',
    (p) => p.unsigned_gap != null,
  ),
];

function isCompleteMandate({ mandate_id, issuer_id, scope_digest, verified }: JsonObject): boolean {
  return verified === true && [mandate_id, issuer_id, scope_digest].every(textOf);
}

function areAttested(controls: JsonObject): boolean {
  const [quorum, policy] = [membersOf(controls.quorum), membersOf(controls.policy)];
  const matches = policy.matched_count;
  return (
    Object.keys(controls).every((name) => CONTROLS.includes(name)) &&
    (controls.quorum == null || (quorum.fired === true && bareDigest(quorum.attestation_hash) !== undefined)) &&
    (controls.policy == null || (policy.evaluated === true && Number.isInteger(matches) && (matches as number) >= 1))
  );
}

const ALL_KEPT = pass('guard', 'It keeps the rules that Asqav applies when signing.');

/** The places in these checks are relative to the payload. */
export function checkGuards(payload: JsonObject): Check[] {
  const broken = GUARDS.filter(({ isBroken }) => isBroken(payload));
  return broken.length > 0 ? broken.map(({ check }) => check) : [ALL_KEPT];
}
