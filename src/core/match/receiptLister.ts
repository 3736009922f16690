import type { Inspection } from '../inspection/inspector';
import { nameOf, type Entry } from '../model/evidence';
import { sealProblems } from '../responses/seals';
import type { DigestClaim } from '../responses/digestIndex';
import { capitalised, visible } from '../text/visible';
import { firstProblem } from '../timeline/rows';
import type { Action } from '../timeline/view';
import type { MatchedReceipt, ReceiptList } from './matchView';

/** Says where a receipt stands among the bodies of evidence that a file is compared with. */
export class ReceiptLister {
  private readonly places = new Map<Entry, { body: number; index: number }>();
  private readonly brokenSeals;

  constructor(private readonly inspections: readonly Inspection[]) {
    inspections.forEach(({ entries, companions }, body) =>
      [...entries, ...companions].forEach((entry, index) => this.places.set(entry, { body, index })),
    );
    this.brokenSeals = sealProblems(inspections.flatMap(({ checks }) => checks));
  }

  identityOf(entry: Entry): unknown {
    const { summary, verdict } = entry;
    if (summary?.signing !== 'signed') return `${entry.hash} ${entry.ordinal} ${entry.file.source.name}`;
    return `${summary.identity} ${summary.unsignedResultDigest} ${verdict} ${this.brokenSeals.has(entry.file)}`;
  }

  proves({ entry, kind, isSigned }: DigestClaim): boolean {
    return kind === 'result' && isSigned && entry.verdict === 'verified' && !this.brokenSeals.has(entry.file);
  }

  inspectionOf(entry: Entry): Inspection {
    return this.inspections[this.placeOf(entry).body] as Inspection;
  }

  list(claims: readonly DigestClaim[], limit: number): ReceiptList {
    return { shown: claims.slice(0, limit).map((claim) => this.describe(claim)), count: claims.length };
  }

  remediesFor(claim: DigestClaim | undefined): Action[] {
    const { verdict, signer } = claim?.entry ?? {};
    if (verdict === 'self-consistent') return ['trustCarriedKeys', 'trustKeys'];
    return verdict === 'unverifiable' && signer && !signer.isTrusted ? ['trustKeys'] : [];
  }

  describe({ entry, kind, digest, isSigned }: DigestClaim): MatchedReceipt {
    const { summary, verdict } = entry;
    const seal = this.brokenSeals.get(entry.file);
    const untrusted =
      verdict === 'self-consistent' ? 'Its key came with the evidence, and you have not trusted it.' : undefined;
    return {
      ...this.placeOf(entry),
      row: entry.id,
      title: capitalised(nameOf(entry)),
      tool: summary && visible(summary.call.title, 120),
      time: summary?.issuedAt,
      verdict,
      problem: (firstProblem(entry) ?? seal)?.message ?? untrusted,
      isSealBroken: seal !== undefined,
      digest: kind,
      value: digest,
      signed: isSigned,
    };
  }

  private placeOf(entry: Entry): { body: number; index: number } {
    return this.places.get(entry) as { body: number; index: number };
  }
}
