import type { CheckCode } from '../model/checkCodes';
import type { EvidenceFile, FileCheck } from '../model/evidence';

const SEAL_CODES = new Set<CheckCode>(['seal', 'pack_contents', 'merkle_root']);

/** The packs that were changed after they were sealed, each with the check that shows it. */
export function sealProblems(checks: readonly FileCheck[]): Map<EvidenceFile, FileCheck> {
  const broken = new Map<EvidenceFile, FileCheck>();
  for (const check of checks) {
    const file = check.state === 'fail' && SEAL_CODES.has(check.code) ? check.origin?.file : undefined;
    if (file && !broken.has(file)) broken.set(file, check);
  }
  return broken;
}
