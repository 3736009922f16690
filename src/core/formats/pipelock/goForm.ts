// The bytes that Go's encoder writes for Pipelock's structures: members in a fixed order, and empty ones left out.
import { NUMBERS, ORDERS, unicodeEscape, writeJson, type Dialect } from '../../json/canonical';
import { isObject, type Json, type JsonObject, type JsonPath } from '../../json/value';

/** `?` is left out when empty. The others are always written: `#` as 0 when absent, `*` as null, and the rest as "". */
const LAYOUTS = {
  action_record: `version# action_id parent_action_id? action_type timestamp principal actor delegation_chain* target
    intent? data_classes_in? data_classes_out? side_effect_class reversibility policy_hash verdict decision_phase?
    defer_id? resolution_policy? resolution_source? session_id? session_id_original? session_taint_level?
    session_contaminated? recent_taint_sources? session_task_id? session_task_label? authority_kind? taint_decision?
    taint_decision_reason? task_override_applied? contract_winning_source? contract_live_verdict?
    contract_policy_sources? contract_rule_id? active_manifest_hash? contract_hash? contract_selector_id?
    contract_generation? transport method? layer? pattern? severity? redaction? shield? request_id? chain_prev_hash
    chain_seq# run_nonce? key_transition? session_control? venue? jurisdiction? rulebook_id? remedy_class?
    contestation_window? precedent_refs?`,
  recent_taint_sources: 'url kind level# timestamp receipt_id? match_reason?',
  redaction: 'profile? provider? parser? total_redactions? by_class? cache_boundary_kept?',
  shield: `pipeline? total_rewrites? extension_probes? tracking_beacons? agent_traps? fingerprint_shim_injected?
    svg_foreign_objects? svg_event_handlers? svg_external_references? svg_hidden_text? svg_animation_injections?
    body_bytes? scanned_bytes? partial? adaptive_signals_recorded? adaptive_signal_max_per_body?`,
  key_transition: 'prior_signer_key prior_chain_seq# prior_chain_hash',
  session_control: 'kind open? heartbeat? close?',
  open: `run_nonce open_nonce recorder_session policy_hash signer_key_epoch heartbeat_seconds# chain_open_seq#
    prior_chain_head? prior_chain_seq? genesis_hash? genesis_anchor_head? genesis_anchor_log? posture_capsule_sha256?
    posture_signer_key_id? containment_nonce? contained_uid?`,
  heartbeat: `run_nonce open_nonce beat# chain_head chain_seq_head# heartbeat_time fsync_errors_gated#
    durability_blocks#`,
  close: `run_nonce open_nonce final_seq# root_hash receipt_count# close_reason fsync_errors_gated#
    durability_blocks#`,
  endorsement: 'version# session_id prior_signer_key prior_final_seq# prior_tail_hash new_signer_key rotated_at',
  runLink: `version# predecessor_session predecessor_tail_seq# predecessor_tail_hash predecessor_signer_key
    successor_session successor_signer_key linked_at`,
};

export type LayoutName = keyof typeof LAYOUTS;

const WHEN_ABSENT: Record<string, string | undefined> = { '?': undefined, '#': '0', '*': 'null', '': '""' };

const MEMBERS = new Map(
  Object.entries(LAYOUTS).map(([layout, list]) => [
    layout,
    list.split(/\s+/).map((word) => {
      const name = word.replace(/\W/, '');
      return { name, label: `"${name}":`, whenAbsent: WHEN_ABSENT[word.slice(name.length)] };
    }),
  ]),
);

/** Go sorts the names of a map by their bytes. */
export const SORTED: Dialect = { number: NUMBERS.ecmascript, order: ORDERS.codePoint };

export interface GoForm {
  text: string;
  /** A member that the layout lacks, and that is therefore outside the signature. */
  unlisted?: JsonPath;
}

export function toGoForm(value: JsonObject, layout: LayoutName, hasEscapes: boolean): GoForm {
  let unlisted: JsonPath | undefined;
  const write = (member: Json, name: string, path: JsonPath): string => {
    if (typeof member !== 'object' || !MEMBERS.has(name)) return writeJson(member, SORTED, hasEscapes);
    if (Array.isArray(member)) return `[${member.map((item, at) => write(item, name, [...path, at])).join(',')}]`;
    if (!isObject(member)) return writeJson(member, SORTED, hasEscapes);
    const members = MEMBERS.get(name) ?? [];
    let [text, listed] = ['', 0];
    for (const { name, label, whenAbsent } of members) {
      const child = member[name];
      if (child !== undefined) listed++;
      const isAbsent = child == null || (whenAbsent === undefined && isEmpty(child, name));
      const written = isAbsent ? whenAbsent : write(child, name, typeof child === 'object' ? [...path, name] : path);
      if (written !== undefined) text += `${text && ','}${label}${written}`;
    }
    const names = Object.keys(member);
    if (names.length > listed)
      unlisted ??= [...path, names.find((own) => !members.some(({ name }) => name === own)) ?? ''];
    return `{${text}}`;
  };
  return { text: escapeAsGo(write(value, layout, [])), unlisted };
}

function isEmpty(value: Json, name: string): boolean {
  if (Array.isArray(value)) return value.length === 0;
  return name === 'by_class' && isObject(value) ? Object.keys(value).length === 0 : !value;
}

export function escapeAsGo(json: string): string {
  return json.replace(/[<>&\u2028\u2029]/g, unicodeEscape);
}

/** A free-form value as Go would have written it, with its members in the order that they have here. */
export function respellAsGo(value: Json, order: Dialect['order'] = ORDERS.asWritten): string {
  return escapeAsGo(writeJson(value, { ...SORTED, order }));
}
