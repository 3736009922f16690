// Benchmark inputs of any size, written in flat memory.
import { mkdir, open, writeFile, type FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import { Chain, commitmentOf, toEnvelope } from './asqav';
import { canonicalBytes, digestOf, microsecondTime, sha256, type Members } from './encoding';
import { createSigner, keySet, mlDsaSecretKey, type Signer } from './keys';
import { packEntry, packTime, unsealedPack } from './pack';
import { writeSealedPack } from './packWriter';
import { SigningPool } from './signingPool';
import { pendingProof } from './timestamps';

export interface BulkOptions {
  folder: string;
  count: number;
  agents?: number;
  seed?: number | string;
}

const START = Date.parse('2026-10-01T00:00:00Z');
const DAY = 86_400_000;
const BATCH = 128;
const DENIED_PERCENT = 5;
const TOOLS = ['read_file', 'search', 'query_db', 'http_get', 'write_file', 'send_email', 'run_tests', 'deploy'];

const timeOf = (index: number): Date => new Date(START + index * 5000);

function pick<T>(items: T[], draw: number): T {
  const item = items[draw % items.length];
  if (item === undefined) throw new RangeError('There is nothing to pick from.');
  return item;
}

/** The response that the receipt at this index binds, whatever the seed. */
export function responseFor(index: number) {
  const rows = Array.from({ length: 1 + (index % 5) }, (_, row) => ({ id: index * 10 + row, name: `item ${row}` }));
  return { request: index, rows, next_cursor: null };
}

/** One file for each of the first `count` receipts. */
export async function writeResponses(folder: string, count: number): Promise<void> {
  await mkdir(folder, { recursive: true });
  for (let index = 0; index < count; index++) {
    const name = `response-${String(index).padStart(6, '0')}.json`;
    await writeFile(join(folder, name), `${JSON.stringify(responseFor(index), null, 2)}\n`);
  }
}

function membersFor(index: number, draw: Buffer): Members {
  const time = timeOf(index);
  return {
    issued_at: microsecondTime(time),
    expires_at: microsecondTime(new Date(time.getTime() + DAY)),
    tool_name: pick(TOOLS, draw.readUInt16BE(2)),
    context: { item: index },
    result_digest: digestOf(responseFor(index)),
    ...(draw.readUInt16BE(4) % 100 < DENIED_PERCENT && { decision: 'deny', reason: 'policy_deny' }),
  };
}

/** A fresh export carries one pending OpenTimestamps proof on each entry. */
function anchoredEntry(signer: Signer, payload: Members, signature: Uint8Array): object {
  const envelope = toEnvelope(signer, payload, signature);
  envelope.anchors.push({ type: 'opentimestamps', value: pendingProof(commitmentOf(envelope)), status: 'pending' });
  return packEntry(envelope, signer);
}

async function* mintBatches(signers: Signer[], pool: SigningPool, count: number, seed: string) {
  const chains = signers.map((signer) => new Chain(signer));
  for (let first = 0; first < count; first += BATCH) {
    const drafts = Array.from({ length: Math.min(BATCH, count - first) }, (_, offset) => {
      const draw = sha256(`${seed} ${first + offset}`);
      const keyIndex = draw.readUInt16BE(0) % chains.length;
      const chain = pick(chains, keyIndex);
      return { keyIndex, signer: chain.signer, payload: chain.nextPayload(membersFor(first + offset, draw)) };
    });
    const signatures = await pool.sign(
      drafts.map(({ keyIndex, payload }) => ({ keyIndex, message: canonicalBytes(payload).toString() })),
    );
    yield drafts.map(({ signer, payload }, index) => anchoredEntry(signer, payload, pick(signatures, index)));
  }
}

async function* copiedTo(log: FileHandle, batches: AsyncIterable<object[]>) {
  for await (const entries of batches) {
    await log.writeFile(entries.map((entry) => `${JSON.stringify(entry)}\n`).join(''));
    yield entries;
  }
}

/** Writes the same entries as a sealed pack and as JSON Lines, with their keys, and returns the three paths. */
export async function writeBulk({ folder, count, agents = 4, seed = 1 }: BulkOptions) {
  const paths = {
    pack: join(folder, 'bulk.audit-pack.json'),
    log: join(folder, 'bulk.receipts.jsonl'),
    keys: join(folder, 'jwks.json'),
  };
  const names = Array.from({ length: agents }, (_, index) => `bulk ${seed} ${index}`);
  const signers = names.map((name) => createSigner(name));
  const secretKeys = names.map(mlDsaSecretKey);
  const sealer = pick(signers, 0);
  const members = { receipt_count: count, start: packTime(timeOf(0)), end: packTime(timeOf(count)) };
  const pack = unsealedPack([], sealer, { keys: signers, members });

  await mkdir(folder, { recursive: true });
  await writeFile(paths.keys, JSON.stringify(keySet(...signers)));
  const [packFile, logFile] = await Promise.all([open(paths.pack, 'w'), open(paths.log, 'w')]);
  const pool = new SigningPool(secretKeys);
  try {
    const batches = copiedTo(logFile, mintBatches(signers, pool, count, String(seed)));
    await writeSealedPack(packFile, pack, batches, sealer, pick(secretKeys, 0));
  } finally {
    await Promise.all([pool.close(), packFile.close(), logFile.close()]);
  }
  return paths;
}
