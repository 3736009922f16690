// A recipe fills a folder. It returns the names of its files, and the facts that results are checked against.
import { createCipheriv, createHash } from 'node:crypto';
import { appendFileSync, createReadStream, createWriteStream, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import tar from 'tar-stream';
import { wrappings } from './wrappings.mjs';

export const RECIPES = {
  receipts,
  archive,
  wrappings,
  acta,
  agentReceipts,
  dsse,
  pipelock,
  responses,
  run,
  tracedRun,
  jsonResponse,
  floatResponse,
  rawResponse,
};

const sha256 = (text) => createHash('sha256').update(text).digest();

function save(folder, name, value, indent) {
  writeFileSync(join(folder, name), JSON.stringify(value, null, indent));
  return name;
}

async function receipts({ folder, size, seed, mint }) {
  const { pack, log, keys } = await mint.writeBulk({ folder, count: size, seed });
  const callsByTool = {};
  const agents = new Set();
  let denials = 0;
  for await (const line of createInterface({ input: createReadStream(log) })) {
    const { tool_name, agent_id, decision } = JSON.parse(line).payload;
    callsByTool[tool_name] = (callsByTool[tool_name] ?? 0) + 1;
    agents.add(agent_id);
    if (decision === 'deny') denials++;
  }
  const files = { pack: basename(pack), log: basename(log), keys: basename(keys) };
  return { files, callsByTool, agents: agents.size, denials };
}

async function archive({ folder, size, inputs }) {
  const { pack } = await inputs.get('receipts', size);
  const name = 'pack.tar.gz';
  const packer = tar.pack();
  const entry = packer.entry({ name: basename(pack), size: statSync(pack).size }, () => packer.finalize());
  await Promise.all([
    pipeline(createReadStream(pack), entry),
    pipeline(packer, createGzip(), createWriteStream(join(folder, name))),
  ]);
  return { files: { archive: name } };
}

/** `start` is given an Ed25519 signer, and returns the function that writes each receipt. */
function ed25519Log({ folder, size, seed, mint }, name, start) {
  const signer = mint.createSigner(`${name} ${seed}`, { algorithm: 'Ed25519' });
  const next = start(signer);
  const log = 'receipts.jsonl';
  writeFileSync(join(folder, log), Array.from({ length: size }, (_, at) => `${JSON.stringify(next(at))}\n`).join(''));
  return { files: { log, keys: save(folder, 'jwks.json', mint.actaKeySet(signer)) } };
}

function acta(order) {
  return ed25519Log(order, 'acta', (signer) => {
    const log = new order.mint.ActaLog(signer);
    return () => log.next();
  });
}

function agentReceipts(order) {
  return ed25519Log(order, 'credentials', (signer) => {
    const chain = new order.mint.CredentialChain(signer);
    return () => chain.next();
  });
}

function dsse(order) {
  return ed25519Log(
    order,
    'dsse',
    (signer) => (at) => order.mint.actionAttestation(signer, { action_ref: `act_${at}` }),
  );
}

/** A recorder log, in which v1 and v2 receipts take turns. */
function pipelock({ folder, size, seed, mint }) {
  const signer = mint.createSigner(`pipelock ${seed}`, { algorithm: 'Ed25519' });
  const files = { log: 'evidence.jsonl', keys: 'signing.key.pub' };
  writeFileSync(join(folder, files.log), mint.pipelockRun(signer, size).text);
  writeFileSync(join(folder, files.keys), mint.pipelockKeyFile(signer));
  return { files };
}

async function responses({ folder, size, mint }) {
  await mint.writeResponses(join(folder, 'responses'), size);
  return { files: { responses: 'responses' } };
}

function run({ folder, size, mint }) {
  const { detail, scans } = mint.bulkRun(size);
  const files = { detail: save(folder, 'run-detail.json', detail), scans: save(folder, 'scans.json', scans) };
  return { files, scanCount: scans.data.total };
}

function tracedRun({ folder, size, mint }) {
  const { detail } = mint.bulkRun(size);
  const steps = Object.values(detail.data.tool_calls).map((rows) =>
    rows.map(({ tool_name: tool, result, started_at, completed_at }) => ({
      tool,
      outcome: result.includes('"error"') ? 'denied' : 'completed',
      start: Date.parse(started_at),
      end: Date.parse(completed_at),
    })),
  );
  writeFileSync(join(folder, 'spans.jsonl'), mint.exportSpans([{ id: detail.data.run.id, state: 'completed', steps }]));
  return { files: { detail: save(folder, 'run-detail.json', detail), spans: 'spans.jsonl' } };
}

function jsonResponse(order) {
  return responseOfRows(order, (id, draw) => ({
    id,
    name: `Zoë ${draw.toString('hex', 0, 6)}`,
    price: draw.readUInt16BE(6) / 100,
    active: draw[8] > 127,
    tags: [`group-${draw[9]}`, `region-${draw[10] % 8}`],
    address: { street: `${draw[11]} Harbour Road`, note: draw[12] > 200 ? 'Ring "twice"\n' : null },
  }));
}

/** Embeddings, in floats of up to 17 digits. */
function floatResponse(order) {
  return responseOfRows(order, (id, draw) => ({
    id,
    embedding: Array.from({ length: 768 }, (_, index) => Math.sin(draw.readUInt32BE() + index) / 20),
  }));
}

/** About `size` bytes of an API's answer, and a copy in which one value differs. */
function responseOfRows({ folder, size, seed, mint }, rowOf) {
  const rows = [];
  for (let bytes = 0; bytes < size; bytes += JSON.stringify(rows.at(-1)).length + 1) {
    rows.push(rowOf(rows.length, sha256(`${seed} ${rows.length}`)));
  }
  const digest = mint.digestOf({ rows });
  const response = save(folder, 'response.json', { rows });
  // Its receipt binds what JSON.stringify wrote, and the file was saved with a final newline.
  const stringified = JSON.stringify({ rows });
  writeFileSync(join(folder, 'stringified.json'), `${stringified}\n`);
  const loose = `sha256:${sha256(stringified).toString('hex')}`;
  const { receipt: looseReceipt } = bind(folder, loose, seed, mint, 'loose.receipt.json');
  rows.at(-1).id++;
  const altered = save(folder, 'altered.json', { rows });
  return {
    files: { response, altered, stringified: 'stringified.json', looseReceipt, ...bind(folder, digest, seed, mint) },
    digest,
  };
}

function rawResponse({ folder, size, seed, mint }) {
  const response = 'response.bin';
  const noise = createCipheriv('aes-256-ctr', sha256(seed), Buffer.alloc(16));
  const zeros = Buffer.alloc(2 ** 20);
  const hash = createHash('sha256');
  for (let left = size; left > 0; left -= zeros.length) {
    const chunk = noise.update(zeros.subarray(0, left));
    hash.update(chunk);
    appendFileSync(join(folder, response), chunk);
  }
  const digest = `sha256:${hash.digest('hex')}`;
  return { files: { response, ...bind(folder, digest, seed, mint) }, digest };
}

function bind(folder, result_digest, seed, mint, name = 'call.receipt.json') {
  const signer = mint.createSigner(`responses ${seed}`);
  return {
    receipt: save(folder, name, new mint.Chain(signer).next({ result_digest }), 2),
    keys: save(folder, 'jwks.json', mint.keySet(signer)),
  };
}
