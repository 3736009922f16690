// The compliance bundle that Asqav's client writes, with an unsigned Merkle root.
import { sha256Hex } from '../../bytes';
import { NUMBERS, ORDERS } from '../../json/canonical';
import { membersOf, numberOf, textsOf } from '../../json/value';
import type { ContainerContents, ContainerFormat } from '../../model/container';
import { fail, note, unchecked, type Check } from '../../model/verdict';
import { cite, formatCount } from '../../text/visible';
import { wasSavedAsFloats, writeAsPython } from './packSeal';

export const merkleBundle: ContainerFormat = {
  kind: 'merkle',
  detect(members) {
    if (!('merkle_root' in members)) return undefined;
    return 'framework' in members || 'receipt_hashes' in membersOf(members.verification) ? 'certain' : 'possible';
  },
  writeEntry: (document) =>
    writeAsPython(document, { number: NUMBERS.python, order: ORDERS.codePoint, asciiOnly: true }),
  check: (contents) => ({ checks: [checkRoot(contents)] }),
};

const ROOT_HOLDS = note(
  'merkle_root',
  'The Merkle root is that of these receipts. Nobody signed it, so it does not show that none was left out.',
);

function checkRoot({ part: { readings, damagedAt }, container }: ContainerContents): Check {
  const { members, problem, likelihood } = container;
  const leaves = readings.flatMap((reading) => reading?.leaf ?? []);
  if (damagedAt !== undefined || problem || leaves.length < readings.length) {
    return unchecked('merkle_root', 'The Merkle root cannot be checked, since the bundle cannot be read whole.');
  }
  const { receipt_count: count, merkle_root: root } = members;
  if (count != null && numberOf(count) !== leaves.length) {
    const message = `The bundle says that it holds ${cite(count)} receipts, but it holds ${formatCount(leaves.length)}.`;
    return fail('merkle_root', message, ['receipt_count']);
  }
  const copy = membersOf(members.verification);
  const listed = copy.receipt_hashes == null ? leaves : textsOf(copy.receipt_hashes);
  if (rootOf(leaves) === root && (copy.merkle_root ?? root) === root && listed.join() === leaves.join())
    return ROOT_HOLDS;
  return likelihood === 'certain' && !wasSavedAsFloats(members)
    ? fail('merkle_root', 'The Merkle root is not that of these receipts: the bundle was changed.', ['merkle_root'])
    : unchecked('merkle_root', 'The Merkle root is not what Asqav’s client would write for these bytes.', [
        'merkle_root',
      ]);
}

/** Parents hash their children's hex text, and an odd level repeats its last node. */
function rootOf(level: readonly string[]): string {
  if (level.length <= 1) return level[0] ?? sha256Hex('');
  const parents: string[] = [];
  for (let at = 0; at < level.length; at += 2) parents.push(sha256Hex(`${level[at]}${level[at + 1] ?? level[at]}`));
  return rootOf(parents);
}
