import { describe, expect, test } from 'vitest';
import { actaKeySet, ActaLog, inputDigest } from '../../../../scripts/mint/acta';
import { canonicalBytes, sha256 } from '../../../../scripts/mint/encoding';
import { inspect } from '../../../support/inspect';
import { alice, altered, bob, forger, log, outcomeOf, respelt } from '../../verify/support';

const trust = { keys: [actaKeySet(alice), actaKeySet(bob)] };
const line = (members, by = alice) => new ActaLog(by).next(members);
const sign = (bytes) => Buffer.from(alice.sign(bytes)).toString('hex');
const seal = (bytes) => ({ alg: 'EdDSA', kid: alice.kid, sig: sign(bytes) });

describe('a receipt', () => {
  const [FORGED, UNKNOWN] = ['invalid: fail signature', 'unverifiable: unchecked structure'];
  const body = {
    v: 2,
    type: 'gateway_restraint',
    algorithm: 'ed25519',
    kid: alice.kid,
    issued_at: '2026-11-03T09:00:00Z',
    payload: { tool: 'Bash', decision: 'deny' },
  };
  const v2 = { ...body, signature: sign(canonicalBytes(body)) };
  const fields = { type: 'scopeblind.receipt.committed.v1', decision: 'deny', committed_fields_root: '1'.repeat(64) };
  const committed = { ...fields, signature: seal(sha256(canonicalBytes(fields))) };
  const { payload } = line();
  const bare = { spec: undefined, public_key: undefined };

  test.each([
    ['in an envelope', line(), 'verified'],
    ['in an envelope, altered', altered(line()), FORGED],
    ['respelt as base64', respelt(line(), 'hex', 'base64'), 'verified'],
    ['with another kid', { payload, signature: { ...line().signature, kid: bob.kid } }, 'invalid: fail outer_copies'],
    ['with a signature inside', line({ signature: null }), 'invalid: fail structure'],
    ['naming an agent and an action', line({ ...bare, agent_id: 'bot', action_id: 'a' }), 'verified'],
    ['without its signature', { payload }, 'unsigned'],
    [
      'naming another key than its signer’s',
      line({ public_key: line({}, bob).payload.public_key }),
      'invalid: fail key_thumbprint',
    ],
    ['under its own key and a trusted kid', line({}, { ...forger, kid: alice.kid }), 'invalid: fail key_trust'],
    ['under its own key and kid', line({}, forger), 'self-consistent'],
    [
      'signed over a hash',
      { payload, signature: seal(sha256(canonicalBytes(payload))) },
      'unverifiable: unchecked signature',
    ],
    ['of version 2', v2, 'verified'],
    ['of version 2, altered outside its payload', { ...v2, issued_at: '2026-01-01T00:00:00Z' }, FORGED],
    ['of version 2, presented as an envelope', { payload: body, signature: seal(canonicalBytes(body)) }, UNKNOWN],
    ['of a later version', { ...v2, v: 3 }, UNKNOWN],
    ['with committed fields', committed, 'verified'],
    ['with committed fields, altered', { ...committed, decision: 'allow' }, FORGED],
    ['in a shape of its own', { note: 'x', signature: seal(canonicalBytes({ note: 'x' })) }, UNKNOWN],
    ['in a decision log', { v: 2, tool: 'Bash', decision: 'deny', timestamp: 1 }, 'unsigned'],
  ])('%s', async (_, file, outcome) => expect(await outcomeOf([file], trust)).toBe(outcome));

  test('takes no time from beside its payload', async () => {
    const { entries } = await inspect([{ ...line({ issued_at: undefined }), issued_at: body.issued_at }], trust);
    expect(entries[0].summary.issuedAt).toBeUndefined();
  });
});

test('a commitment that a receipt repeats is opened once', async () => {
  const field = { name: 'tool', salt: 'AA', value: 'Bash' };
  const commitment = `sha256:${sha256(Buffer.concat([Buffer.of(0), canonicalBytes(field)])).toString('hex')}`;
  const receipt = line({ _redacted: { fields: { a: { commitment }, b: { commitment } } } });
  const disclosures = [{ ...field, proof: { index: 0, treeSize: 1, siblings: [] } }];
  const { entries } = await inspect([receipt, { type: 'scopeblind.selective_disclosure.v0', disclosures }], trust);
  expect(entries[0].disclosures).toHaveLength(1);
});

describe('a call', () => {
  const cedar = (...reason) => ({ decision: 'deny', reason: `cedar_deny: ${JSON.stringify({ reason, errors: [] })}` });
  const saying = (words) => expect.stringContaining(words);

  test.each([
    [cedar('policy1'), { outcome: 'denied', reason: saying('policy1 forbids') }],
    [cedar(), { outcome: 'denied', reason: saying('no Cedar policy permits') }],
    [{ decision: 'deny', reason: 'cedar_eval_error' }, { reason: saying('could not be evaluated') }],
    [
      { decision: 'deny', mode: 'shadow' },
      { outcome: 'denied', flag: saying('shadow') },
    ],
    [{ decision: 'require_approval' }, { outcome: 'awaiting-approval' }],
    [{ decision: 'deny', reason: 'rate_limit_exceeded' }, { outcome: 'rate-limited' }],
    [{ reason: 'post_execution_receipt' }, { role: 'result' }],
    [{ tool_name: 'subagent:1' }, { role: 'other' }],
  ])('with %j', async (members, call) => {
    expect((await inspect([line(members)], trust)).entries[0].summary.call).toMatchObject(call);
  });
});

describe('a calls log', () => {
  const denial = line({ decision: 'deny', payload_digest: inputDigest({ count: 9007199254740990, path: 'a' }) });

  test.each([
    ['the signed input', '{"path":"a","count":9007199254740990}', 1],
    ['another input', '{"path":"b","count":9007199254740990}', 0],
    ['a number that rounds to the signed one', '{"path":"a","count":9007199254740990.1}', 0],
    ['a repeated member', '{"path":"b","path":"a","count":9007199254740990}', 0],
  ])('with %s', async (_, input, opened) => {
    const calls = { text: `{"tool":"read_file","input":${input},"decision":"deny","request_id":"request-1"}\n` };
    const { verdict, entries } = await inspect([log(denial), calls], trust);
    expect([verdict, entries[0].disclosures?.length ?? 0]).toEqual(['verified', opened]);
  });
});
