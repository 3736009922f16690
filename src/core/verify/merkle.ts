import { sha256Hex } from '../bytes';
import type { Container } from '../formats/container';
import { membersOf, textsOf } from '../json/value';
import { cite, formatCount } from '../text/visible';
import { fail, note, unchecked, type Check } from '../model/verdict';
import type { Part } from '../model/evidence';

export function checkMerkleBundle({ readings, damagedAt }: Part, { members, problem }: Container): Check[] {
  const leaves = readings.flatMap((reading) => reading?.merkleLeaf ?? []);
  if (damagedAt !== undefined || problem || leaves.length < readings.length) {
    return [unchecked('merkle_root', 'The Merkle root cannot be checked, since the bundle cannot be read whole.')];
  }
  const { receipt_count: count, merkle_root: root } = members;
  if (count != null && count !== leaves.length) {
    return [
      fail(
        'merkle_root',
        `The bundle says that it holds ${cite(count)} receipts, but it holds ${formatCount(leaves.length)}.`,
        ['receipt_count'],
      ),
    ];
  }
  const copy = membersOf(members.verification);
  const listed = copy.receipt_hashes == null ? leaves : textsOf(copy.receipt_hashes);
  if (rootOf(leaves) !== root || (copy.merkle_root ?? root) !== root || listed.join() !== leaves.join()) {
    return [
      fail('merkle_root', 'The Merkle root is not that of these receipts: the bundle was changed.', ['merkle_root']),
    ];
  }
  return [
    note(
      'merkle_root',
      'The Merkle root is that of these receipts. Nobody signed it, so it does not show that none was left out.',
    ),
  ];
}

/** Parents hash their children's hex text, and an odd level repeats its last node. */
function rootOf(level: readonly string[]): string {
  if (level.length <= 1) return level[0] ?? sha256Hex('');
  const parents: string[] = [];
  for (let at = 0; at < level.length; at += 2) parents.push(sha256Hex(`${level[at]}${level[at + 1] ?? level[at]}`));
  return rootOf(parents);
}
