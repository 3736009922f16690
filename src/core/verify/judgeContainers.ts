import { groupBy } from '../collections';
import { containerNamed } from '../formats';
import type { Keyring } from '../keys/keyring';
import type { Container, ContainerContents, ContainerFindings } from '../model/container';
import type { EvidenceFile, EvidenceRecord, FileCheck, Part } from '../model/evidence';
import type { Reread } from '../model/receiptFormat';
import { isProblem, note, unchecked, type Check } from '../model/verdict';
import { checkKeyStatus } from './keyStatus';
import { judgeHolder } from './signer';

export interface JudgedContainer extends ContainerFindings {
  file: EvidenceFile;
  part: Part;
  checks: FileCheck[];
}

interface Setting {
  keyring: Keyring;
  revoked: ReadonlySet<string>;
  reread: Reread;
}

const UNSEALED = note('seal', 'Nobody signed the list as a whole, so it does not show that no receipt was left out.');

export function revokedNamesIn(files: readonly EvidenceFile[]): Set<string> {
  const containers = files.flatMap(({ parts }) => parts.flatMap(({ container }) => container ?? []));
  return new Set(containers.flatMap(({ kind, members }) => containerNamed(kind)?.revokedNames?.(members) ?? []));
}

/** Checks what surrounds each list of receipts: that it is whole, and whatever its own format says of it. */
export function judgeContainers(
  files: readonly EvidenceFile[],
  records: readonly EvidenceRecord[],
  setting: Setting,
): JudgedContainer[] {
  const byPart = groupBy(records, ({ part }) => (part.container ? part : undefined));
  return files.flatMap((file) =>
    file.parts.flatMap((part) => {
      const { container, damagedAt, wrapper } = part;
      if (!container && damagedAt === undefined) return [];
      const found = container ? checkContainer(part, container, byPart.get(part) ?? [], setting) : { checks: [] };
      const origin = { file, start: wrapper?.before.start ?? 0, end: wrapper ? wrapper.after.end + 1 : 0 };
      const named = (check: Check): FileCheck => ({
        ...check,
        message: files.length > 1 ? `${file.label}: ${check.message}` : check.message,
        origin,
      });
      const checks = [...(container?.problem ? [container.problem] : []), ...found.checks].map(named);
      return {
        ...found,
        file,
        part,
        checks: damagedAt === undefined ? checks : [damageIn(file, damagedAt), ...checks],
      };
    }),
  );
}

function checkContainer(
  part: Part,
  container: Container,
  records: EvidenceRecord[],
  { keyring, revoked, reread }: Setting,
): ContainerFindings {
  const own = containerNamed(container.kind);
  if (!own || (container.likelihood !== 'certain' && !records.some(({ summary }) => summary?.format === own.format)))
    return { checks: container.problem ? [] : [UNSEALED] };
  const judgeSealer: ContainerContents['judgeSealer'] = (embedded, claimed) => {
    const { algorithm, fingerprint: heldBy } = embedded;
    const attempt = { claim: { format: own.format, algorithm }, embedded, heldBy, failedUnder: [] };
    const signer = judgeHolder(attempt, heldBy, keyring);
    const withdrawals = checkKeyStatus(signer, { claimed, isEarliest: true }, revoked)
      .filter(isProblem)
      .map((check) => ({ ...check, message: `Seal: ${check.message}`, advice: undefined }));
    return { ...signer, checks: [...signer.checks.filter(({ code }) => code === 'key_trust'), ...withdrawals] };
  };
  return own.check({ part, container, records, reread, judgeSealer });
}

function damageIn(file: EvidenceFile, at: number): FileCheck {
  const damage = at >= file.source.size ? 'is cut short' : 'is not valid JSON around its receipts';
  return { ...unchecked('json', `${file.label} ${damage}.`), origin: { file, start: at, end: at } };
}
