// The messages by which the extension host has the engine find and explain denials.
import type { Request } from '../core/intake/collectInputs';
import type { Outcome } from '../core/model/calls';

/** The Denials view holds this many, the newest. */
export const KEPT_DENIALS = 500;

/** A line of the Denials view. The engine sends it again, under the same id, when it learns more of the call. */
export interface DenialLine {
  id: string;
  /** These three are finished and free of hidden characters. */
  title: string;
  reason?: string;
  flag?: string;
  outcome?: Outcome;
  /** The part of the output that tells of the call, and nothing else. */
  text?: string;
  /** Where a followed log has it. */
  inLog?: { session: number; row: string; name: string; path?: string };
}

export interface DenialNews {
  /** How many calls were not heard of before. It can exceed the lines, of which only the newest are sent. */
  added: number;
  lines: DenialLine[];
}

export interface DenialsApi {
  /** Whole lines of a program's output. `place` tells one program from another. */
  hearOutput(request: { place: string; text: string }): DenialNews;
  /** Rows that have arrived in an open timeline. */
  hearLog(request: { session: number; rows: string[] }): DenialNews;
  forgetDenials(request: null): void;
  holdsDenial(request: { text: string }): boolean;
  /** Evidence that lists each denial in a text once, with any of their receipts that the files at `paths` hold. */
  explainText(request: { text: string; paths: string[] }): { evidence: Request; row?: string };
  /** The receipt of the one denial in a text. A text without a call's id needs `printedAt`. */
  findReceipt(request: {
    text: string;
    paths: string[];
    printedAt?: number;
  }): { path: string; row: string; isByTime: boolean } | undefined;
}
