// The order in which Pipelock writes the members of a log's details, so that a log whose members were sorted can be
// put back. A wrong order here can only fail to match a hash.
import { ORDERS } from '../../json/canonical';

const STRUCTURES = [
  `record_type receipt_version payload_kind canonicalization crit event_id timestamp principal actor delegation_chain
   signature chain_seq chain_prev_hash active_manifest_hash contract_hash selector_id contract_generation policy_hash
   payload`,
  `jcs_profile jcs_version hash_alg sig_alg redaction_ruleset_id redaction_ruleset_version redaction_ruleset_hash`,
  'signer_key_id key_purpose algorithm signature',
  'action_type target verdict live_verdict transport policy_sources winning_source rule_id source_spans',
  `source_id source_kind normalized_view pipelock_binary_digest rules_bundle_digest transform_profile policy_hash
   rule_id char_offset char_length match_hash match_hash_alg match_class redacted_sample`,
  'contract_hash rule_id original_verdict candidate_verdict aggregation',
  'window_start window_end lossless_count delta_sample_count exemplar_ids',
  'session_id final_seq root_hash receipt_count start_time end_time',
].map((list) => list.split(/\s+/));

/** Anything else is taken to be a map, which Go sorts. */
export function inWrittenOrder(names: string[]): string[] {
  const structure = STRUCTURES.find((members) => names.every((name) => members.includes(name)));
  return structure ? structure.filter((name) => names.includes(name)) : ORDERS.codePoint(names);
}
