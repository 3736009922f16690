// The messages of "Verify Against Response…".
import type { Input } from '../core/intake/inputs';
import type { MatchAnswer } from '../core/match/matchView';

/** `row` is one of the first session's. A bare `digest` needs no session. */
export interface MatchTarget {
  sessions: number[];
  row?: string;
  digest?: string;
}

export interface FoundReceipts {
  /** The open sessions whose receipts carry a digest of the response. */
  sessions: number[];
  /** Other files that mention one. */
  paths: string[];
  /** The archives that were too large to search, or could not be read. */
  unsearched: string[];
}

export interface MatchEngineApi {
  /** What each input holds, judged by its content. A folder or archive is a `collection`. */
  classify(request: { inputs: Input[] }): ('receipts' | 'collection' | 'other')[];
  /** Of inputs that all look like receipts, which are responses that the receipts of the others bind. */
  findBound(request: { inputs: Input[] }): boolean[];
  /** Lists up to `limit` receipts. The response is read again only if it has changed, or if `isAfresh`. */
  match(request: { response: Input; against: MatchTarget; limit: number; isAfresh?: boolean }): MatchAnswer;
  search(request: { response: Input; sessions: number[]; paths: string[] }): FoundReceipts;
  /** Returns when the file next changes, or is deleted or created. */
  whenChanged(request: { path: string }): void;
  canonicalForm(request: { response: Input }): string | undefined;
}

/** What the match panel asks of the extension host. */
export interface MatchHostApi {
  openCanonicalForm(request: null): void;
  openResponse(request: null): void;
  openReceipt(request: { body: number; row: string }): void;
  showMoreReceipts(request: null): void;
}

/** A file goes by its label, which tells it from the others. */
export interface ResponseFilesApi {
  /** The first of the files that no digest matches. */
  unclaimedFiles(request: { session: number; count: number }): string[];
  responseFile(request: { session: number; label: string }): Input;
}

/** What a timeline asks of the extension host about responses. */
export interface ResponsesHostApi {
  verifyResponse(request: { row: string }): void;
  /** A command from the palette means the selected row. */
  noteSelection(request: { row?: string }): void;
  unclaimedFiles(request: { count: number }): string[];
  openResponseFile(request: { label: string }): void;
}
