// The reference for speed: one thread, the whole file in memory, and no check but the signatures and a pack's seal.
//   node test/bench/baseline.mjs PACK.json|LOG.jsonl JWKS.json
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { ml_dsa65 } from '@noble/post-quantum/ml-dsa.js';
import canonicalize from 'canonicalize';

const UNDER_SEAL = [
  'agent_id',
  'algorithm_registry_version',
  'end',
  'jwks',
  'only_compliance',
  'organization_id',
  'receipt_count',
  'receipts',
  'regime_mapping',
  'revocation_manifest',
  'start',
];

const decode = (base64) => Buffer.from(base64, 'base64');
const canonicalBytes = (value) => Buffer.from(canonicalize(value));

function readEvidence(path) {
  const text = readFileSync(path, 'utf8');
  if (!path.endsWith('.jsonl')) return JSON.parse(text);
  return { receipts: text.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : [])) };
}

function readKeysByAgent(path) {
  const { keys } = JSON.parse(readFileSync(path, 'utf8'));
  return Object.fromEntries(keys.map(({ agent_id, public_key }) => [agent_id, decode(public_key)]));
}

function checkSeal(pack) {
  const message = canonicalBytes(Object.fromEntries(UNDER_SEAL.map((member) => [member, pack[member]])));
  const digest = createHash('sha256').update(message).digest('hex');
  return [
    pack.bundle_digest === `sha256:${digest}`,
    ml_dsa65.verify(decode(pack.bundle_signature), message, decode(pack.bundle_public_key)),
  ];
}

const [evidencePath, keysPath] = process.argv.slice(2);
const keys = readKeysByAgent(keysPath);
const evidence = readEvidence(evidencePath);
const results = evidence.receipts.map(({ payload, signature }) =>
  ml_dsa65.verify(decode(signature.sig), canonicalBytes(payload), keys[payload.agent_id]),
);
if (!evidencePath.endsWith('.jsonl')) results.push(...checkSeal(evidence));

const failures = results.filter((holds) => !holds).length;
console.log(`${evidence.receipts.length} receipts, ${failures} failed checks`);
if (failures > 0) process.exitCode = 1;
