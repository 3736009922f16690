import { describe, expect, test } from 'vitest';
import { Chain, packEntry, payloadDigest } from '../../../../scripts/mint/asqav';
import { digestOf, hashOf } from '../../../../scripts/mint/encoding';
import { inspect, verdictsOf } from '../../../support/inspect';
import { alice, DIRECTORY, messagesOf, outcomeOf, receipt, respelt } from '../../verify/support';

const UNKNOWN = 'unverifiable: unchecked structure';
const RESULT_BOUND = 'protectmcp:observation:result_bound';
const inSeconds = (seconds) => new Date(Date.now() + seconds * 1000).toISOString();

/** The same signed bytes, presented in each way that an unsigned member can choose. */
function presentations(members) {
  const envelope = receipt(members);
  const shapeC = { ...packEntry(envelope, alice), payload: undefined, compliance_mode: false };
  return [envelope, respelt(envelope, 'base64url', 'hex'), { ...shapeC, signature: envelope.signature.sig }];
}

describe('a signed payload, however it is presented', () => {
  const EARLY = { v: undefined, mode: undefined, action_id: undefined, previousReceiptHash: hashOf(1) };

  test.each([
    [{}, 'verified'],
    [EARLY, 'verified'],
    [{ policy_digest: null }, 'verified'],
    [{ action_ref: undefined }, UNKNOWN],
    [{ decision: 'maybe' }, UNKNOWN],
    [{ v: 3 }, UNKNOWN],
    [{ mode: 'other' }, UNKNOWN],
    [{ type: 'acme:decision' }, UNKNOWN],
    [{ type: 'protectmcp:lifecycle:oversight_ruling' }, UNKNOWN],
    [{ type: 'protectmcp:other' }, 'invalid: fail structure'],
    [{ type: 5 }, 'invalid: fail structure'],
    [{ previousReceiptHash: null }, 'invalid: fail chain'],
    [{ ...EARLY, v: 1, previousReceiptHash: null }, 'invalid: fail chain'],
    [{ ...EARLY, previousReceiptHash: '' }, 'invalid: fail chain'],
    [{ seq: '1' }, 'invalid: fail seq'],
    [{ key_thumbprint: 'x' }, 'invalid: fail key_thumbprint'],
    [{ key_thumbprint: digestOf(1) }, 'unverifiable: unchecked key_thumbprint'],
    [{ issued_at: inSeconds(3600) }, 'invalid: fail clock'],
    [{ v: undefined }, 'unverifiable: unchecked structure'],
    [{ issued_at: inSeconds(200) }, 'verified'],
    [{ issued_at: '2026-11-03T09:00:00.123456' }, 'verified'],
    [{ payload_digest: payloadDigest('other') }, 'invalid: fail payload_digest'],
    [{ context: {}, payload_digest: { ...payloadDigest({}), size: 3 } }, 'invalid: fail payload_digest'],
    [{ hash_algo: 'hmac-sha256' }, 'unverifiable: unchecked payload_digest'],
    [{ hash_algo: 'hmac-sha256', context: undefined }, 'verified'],
    [{ type: RESULT_BOUND, result_digest: digestOf(1) }, 'verified'],
    [{ type: RESULT_BOUND, result_digest: hashOf(1) }, 'invalid: fail guard'],
    [{ capture_topology: 'passive_telemetry' }, 'invalid: fail guard'],
    [{ capture_topology: 'passive_telemetry', type: 'protectmcp:observation' }, 'verified'],
    [{ ...EARLY, action_ref: undefined, type: RESULT_BOUND }, 'invalid: fail guard, unchecked structure'],
    [
      { ...EARLY, action_ref: undefined, capture_topology: 'passive_telemetry' },
      'invalid: fail guard, unchecked structure',
    ],
  ])('with %j', async (members, outcome) => {
    for (const file of presentations(members)) expect(await outcomeOf([file])).toBe(outcome);
  });
});

test('a receipt does not take the results of one like it', async () => {
  const chain = new Chain(alice);
  const keyed = [{ context: undefined }, {}].map((members) => chain.next({ hash_algo: 'hmac-sha256', ...members }));
  expect(verdictsOf(await inspect([keyed], DIRECTORY))).toEqual(['verified', 'unverifiable']);
});

describe('what is only noted', () => {
  const RISK = 'protectmcp:lifecycle:risk_acceptance';

  test.each([
    [{ v: undefined, mode: undefined }, 'lacks a mode'],
    [{ expires_at: '2026-11-04T00:00:00Z' }, 'expires_at has passed'],
    [{ decision: 'deny' }, 'missing_reason'],
    [{ tool_name: undefined }, 'should name a tool'],
    [{ type: 'protectmcp:lifecycle:configuration_change' }, 'missing_config_manifest_digest'],
    [{ sbom_digest: 'x' }, 'sbom_digest_not_sha256_wire_form'],
    [{ type: RISK }, 'risk_acceptance_missing_required_field'],
    [{ type: RISK, approver_id: 'a', initiator_id: 'a' }, 'self_approval_guard'],
    [{ risk_snapshot: { cvss: 9 } }, 'requires_snapshot_source'],
    [{ type: 'protectmcp:lifecycle:code_authorship' }, 'code_authorship_missing_required_field'],
    [{ authored_by: { model_id: 'm' } }, 'requires_attestation_source'],
    [{ authorized_under_mandate: { verified: false } }, 'false_mandate_attestation_guard'],
    [{ controls_evaluated: { quorum: { fired: false } } }, 'false_control_attestation_guard'],
    [{ unsigned_gap: { count: 2 } }, 'went unsigned'],
  ])('%j', async (members, words) => {
    const inspection = await inspect([receipt(members)], DIRECTORY);
    expect(inspection.verdict).toBe('verified');
    expect(messagesOf(inspection, 'note')).toContain(words);
  });
});
