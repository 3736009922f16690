import type { Entry } from '../model/evidence';
import type { Candidate } from './candidates';
import type { DigestKind } from './compare';

export interface Nonconformance {
  finding: string;
  /** What the producer should hash instead. */
  fix: string;
}

/** Undefined where the form is canonical, or the receipt's format does not ask for that of this digest. */
export function nonconformanceOf({ fix }: Candidate, { summary }: Entry, kind: DigestKind): Nonconformance | undefined {
  if (!fix || summary?.looseDigests?.includes(kind)) return undefined;
  return { finding: 'That form does not conform: the receipt’s format asks for canonical JSON (RFC 8785).', fix };
}
