// The messages behind the auditor's overview and work papers.
import type { AuditSheet } from '../core/audit/sheet';
import type { Query } from '../core/timeline/view';

export type * from '../core/audit/sheet';
export type { Sample, Traits } from '../core/timeline/narrowing';

/** What a timeline's page shows. `zone` is the reader's own, which in a remote window the engine cannot know. */
export interface Viewing {
  query: Query;
  zone?: string;
}

export interface AuditHostApi {
  /** Undefined until the checks have run. */
  audit(request: null): AuditSheet | undefined;
  /** Sent on every change, so that a command exports what is shown. */
  viewing(request: Viewing): void;
}

/** A paper replaces an earlier one of its kind at most, and never the evidence. */
export interface AuditEngineApi {
  audit(request: { session: number }): AuditSheet | undefined;
  /** The path's ending chooses HTML, JSON or CSV. */
  report(request: { session: number; path: string; zone?: string }): void;
  /** Gives the number of calls. */
  csv(request: { session: number; path: string } & Viewing): number;
  /** Says what it saved, in a sentence. */
  excerpt(request: { session: number; path: string; query: Query }): string;
}
