// An audit packet's packet.json. Nobody signs it, so its own verdict counts for nothing and its totals are recomputed.
import { posix } from 'node:path';
import { groupBy, uniqueBy } from '../../collections';
import { membersOf, textOf, type Json, type JsonObject, type JsonPath } from '../../json/value';
import type { EvidenceFile, EvidenceRecord, RecordCheck } from '../../model/evidence';
import type { Receipt } from '../../model/receipt';
import type { Surroundings } from '../../model/receiptFormat';
import { fail, pass, unchecked, type Check } from '../../model/verdict';
import { cite, plural } from '../../text/visible';
import type { Site } from './signing';
import { readFraming } from './statements';
import { trailOf, type PacketClaims } from './trail';

export const PACKET_SCHEMA = 'pipelock.audit_packet.v0';

const NAMED_VERDICTS = ['allow', 'block', 'warn', 'ask', 'strip', 'forward', 'redirect'];
const EVIDENCE_AT = ['artifacts', 'evidence'];

export function readPacket(record: JsonObject, site: Site): Receipt {
  const [summary, verifier] = [membersOf(record.summary), membersOf(record.verifier)];
  const claim = (at: JsonPath, value: Json | undefined) => ({ what: String(at.at(-1)), at, value: cite(value ?? 0) });
  const stated = [
    claim(['summary', 'receipt_count'], summary.receipt_count),
    ...[...NAMED_VERDICTS, 'other'].map((name) => claim(['summary', 'totals', name], membersOf(summary.totals)[name])),
    ...['root_hash', 'final_seq'].flatMap((name) => (verifier[name] ? claim(['verifier', name], verifier[name]) : [])),
  ];
  const evidence = textOf(membersOf(record.artifacts).evidence) ?? '';
  return readFraming(record, site, 'audit packet', { kind: 'packet', packet: { evidence, stated } });
}

const pathOf = ({ source }: EvidenceFile): string => posix.normalize(source.name.replaceAll('\\', '/'));

/** The evidence is looked for among the files that were supplied. Nothing is opened on a packet's word. */
export function* checkPackets(
  packets: readonly EvidenceRecord[],
  records: readonly EvidenceRecord[],
  { damagedFiles }: Surroundings,
): Generator<RecordCheck> {
  const logged = packets.length > 0 ? records.filter((record) => trailOf(record).kind !== 'packet') : [];
  const byPath = new Map(
    [...groupBy(logged, ({ file }) => file)].map(([file, inFile]) => [
      pathOf(file),
      { file, totals: totalsOf(inFile) },
    ]),
  );
  for (const record of packets) {
    const { evidence, stated } = trailOf(record).packet as PacketClaims;
    const relative = posix.normalize(evidence.replaceAll('\\', '/'));
    const isInside = !/^(\/|\.\.(\/|$)|[a-z]:)/i.test(relative);
    const found = isInside ? byPath.get(posix.join(posix.dirname(pathOf(record.file)), relative)) : undefined;
    if (!found) {
      const message = `The audit packet’s evidence, ${cite(evidence)}, ${isInside ? 'was not supplied or holds no log' : 'lies outside its folder'}.`;
      yield [
        record,
        unchecked('pack_contents', message, EVIDENCE_AT, 'Open the packet’s whole folder, with its evidence in it.'),
      ];
      continue;
    }
    const { file, totals } = found;
    const report = damagedFiles.has(file) ? unchecked : fail;
    const differences = stated.flatMap(({ what, at, value }): Check[] => {
      const actual = cite(totals.get(what) ?? 0);
      return value === actual
        ? []
        : [
            report(
              'pack_contents',
              `The audit packet gives ${at.join('.')} as ${value}, but its receipts make that ${actual}.`,
              at,
            ),
          ];
    });
    const agrees = `The audit packet’s totals agree with its ${plural(Number(totals.get('receipt_count')), 'action receipt')}.`;
    for (const check of differences.length > 0 ? differences : [pass('pack_contents', agrees)]) yield [record, check];
  }
}

function totalsOf(inFile: readonly EvidenceRecord[]): Map<string, number | string | undefined> {
  const receipts = uniqueBy(
    inFile.filter((record) => trailOf(record).kind === 'v1'),
    ({ summary }) => summary?.identity,
  );
  const byVerdict = groupBy(
    receipts,
    (record) => NAMED_VERDICTS.find((name) => name === trailOf(record).verdict) ?? 'other',
  );
  const last = receipts.at(-1)?.summary?.link;
  return new Map<string, number | string | undefined>([
    ...[...byVerdict].map(([verdict, { length }]) => [verdict, length] as const),
    ['receipt_count', receipts.length],
    ['root_hash', last?.hash],
    ['final_seq', last?.seq],
  ]);
}
