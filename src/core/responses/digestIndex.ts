// Which receipts carry a digest. The match panel, the timeline and the command line all pair files through this.
import { getOrAdd } from '../collections';
import { signatureHolds, type Entry } from '../model/evidence';
import { bestFirst, type Candidate } from './candidates';
import type { DigestKind } from './compare';

/** A digest that a receipt carries. */
export interface DigestClaim {
  entry: Entry;
  kind: DigestKind;
  /** Bare hex. */
  digest: string;
  /** Whether it lies in signed bytes whose signature was not shown to fail. */
  isSigned: boolean;
}

/** A claim, and the form of a file that meets it. */
export interface Pairing {
  claim: DigestClaim;
  candidate: Candidate;
}

export function claimsOf(entry: Entry): DigestClaim[] {
  const { resultDigest, unsignedResultDigest, argumentsDigest, signing } = entry.summary ?? {};
  const isSigned = signing === 'signed' && (entry.verdict !== 'invalid' || signatureHolds(entry));
  const claims: DigestClaim[] = [];
  const result = resultDigest ?? unsignedResultDigest;
  if (result) claims.push({ entry, kind: 'result', digest: result, isSigned: isSigned && result === resultDigest });
  if (argumentsDigest) claims.push({ entry, kind: 'arguments', digest: argumentsDigest, isSigned });
  return claims;
}

export class DigestIndex {
  private readonly byDigest = new Map<string, DigestClaim[]>();

  constructor(readonly claims: readonly DigestClaim[]) {
    for (const claim of claims) getOrAdd(this.byDigest, claim.digest, () => []).push(claim);
  }

  /** A digest that is both a result's and some arguments' counts as a result's. */
  get wanted(): Map<string, DigestKind> {
    const wanted = new Map<string, DigestKind>();
    for (const { digest, kind } of this.claims) if (wanted.get(digest) !== 'result') wanted.set(digest, kind);
    return wanted;
  }

  carrying(digest: string): readonly DigestClaim[] {
    return this.byDigest.get(digest) ?? [];
  }

  /** The claims that one file meets, best result first. */
  pair(candidates: readonly Candidate[]): Pairing[] {
    return [...candidates]
      .sort(bestFirst)
      .flatMap((candidate) => this.carrying(candidate.digest).map((claim) => ({ claim, candidate })));
  }
}
