import { groupBy } from '../collections';
import { listOf } from '../text/visible';
import type { Commitment } from './commitment';
import type { AnchorFinding } from './finding';
import type { BlockHeader, TimeTrust } from './model';
import { committedDigest, readAttestations, type Attestations } from './otsProof';

/** A miner sets a block's time, and the network lets it be about this far out. */
const BLOCK_TIME_TOLERANCE = 2 * 3_600_000;

const UNREADABLE: AnchorFinding = {
  state: 'note',
  message: 'The OpenTimestamps anchor holds no proof that can be read.',
};
const OTHER_BYTES: AnchorFinding = {
  state: 'fail',
  message: 'The OpenTimestamps proof commits to other bytes than this receipt.',
};
const UNWALKABLE: AnchorFinding = {
  state: 'note',
  message: 'The OpenTimestamps proof commits to this receipt, but its path is damaged, unsupported or past a limit.',
};
export const PENDING: AnchorFinding = {
  state: 'note',
  message: 'The OpenTimestamps proof commits to this receipt, and is pending: it reaches no Bitcoin block yet.',
  wanted: 'Ask the issuer for a new export once the OpenTimestamps proof has reached a Bitcoin block.',
};
const OTHER_LEDGER: AnchorFinding = {
  state: 'note',
  message: 'The OpenTimestamps proof commits to this receipt, but ends in an attestation of an unknown kind.',
};

export function examineProof(bytes: Buffer, commitment: Commitment, trust: TimeTrust): AnchorFinding {
  const digest = committedDigest(bytes);
  if (!digest) return UNREADABLE;
  if (!commitment.hasDigest('sha256', digest)) return OTHER_BYTES;
  const attestations = readAttestations(bytes);
  if (!attestations) return UNWALKABLE;
  if (attestations.blocks.length === 0) return attestations.isPending ? PENDING : OTHER_LEDGER;
  return compareBlocks(attestations, trust.headers);
}

function compareBlocks({ blocks }: Attestations, headers: BlockHeader[]): AnchorFinding {
  let earliest: BlockHeader | undefined;
  for (const { height, merkleRoot } of blocks) {
    const supplied = byHeight(headers).get(height);
    if (!supplied) continue;
    const root = merkleRoot();
    const header = supplied.find((candidate) => candidate.merkleRoot === root);
    if (!header) {
      const message = `The OpenTimestamps proof does not lead to the Merkle root of Bitcoin block ${height}, which it names.`;
      return { state: 'fail', message };
    }
    if (!earliest || header.time < earliest.time) earliest = header;
  }
  if (!earliest) {
    const heights = [...new Set(blocks.map(({ height }) => String(height)))];
    return {
      state: 'note',
      message: 'The OpenTimestamps proof commits to this receipt, but the header of its Bitcoin block is missing.',
      wanted: `Supply the header of Bitcoin block ${listOf(heights).replaceAll(', ', ' or ')}.`,
    };
  }
  const provenTime = { time: earliest.time, by: `Bitcoin block ${earliest.height}`, sources: [earliest.hash] };
  return {
    state: 'pass',
    message: 'The OpenTimestamps proof leads from this receipt to a Bitcoin block header that you supplied.',
    proof: { provenTime: { ...provenTime, margin: BLOCK_TIME_TOLERANCE }, tolerance: BLOCK_TIME_TOLERANCE },
  };
}

const indexes = new WeakMap<BlockHeader[], Map<number, BlockHeader[]>>();

/** A year of blocks is 50,000 headers: too many to search for each receipt. */
function byHeight(headers: BlockHeader[]): Map<number, BlockHeader[]> {
  const index = indexes.get(headers) ?? groupBy(headers, ({ height }) => height);
  indexes.set(headers, index);
  return index;
}
