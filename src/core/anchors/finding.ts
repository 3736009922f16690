import type { CheckState } from '../model/verdict';
import type { ProvenTime } from './model';

/** What one anchor shows. An anchor is optional, so it never leaves a receipt `unchecked`. */
export interface AnchorFinding {
  state: Exclude<CheckState, 'unchecked' | 'missing'>;
  message: string;
  proof?: Proof;
  /** A sentence on what the user can supply for this anchor to prove a time. */
  wanted?: string;
}

export interface Proof {
  provenTime: ProvenTime;
  /** How far an honest issuer's clock may be ahead of this one, in milliseconds. */
  tolerance: number;
}
