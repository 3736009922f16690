// Every message between the webview, the extension host and the engine thread. `Peer` carries them.
import type { Input } from './core/intake/inputs';
import type { Annotations } from './core/editing/annotations';
import type { LineRange } from './core/sources/lines';
import type { Action, Detail, Overview, Page, Place, Query } from './core/timeline/view';
import type { MatchState } from './core/match/matchView';
import type { DenialsApi } from './engine/denialProtocol';
import type { MatchEngineApi, MatchHostApi, ResponseFilesApi, ResponsesHostApi } from './engine/matchProtocol';
import type { PolicyEngineApi, PolicyEvents } from './engine/policyProtocol';
import type { AuditEngineApi, AuditHostApi } from './engine/auditProtocol';
import type { TrustApi } from './engine/trustProtocol';
import type { Evidence } from './ingredients';

export type * from './engine/policyProtocol';
export type * from './engine/auditProtocol';
export type * from './engine/trustProtocol';
export type { Annotations, Evidence, Input };
export type * from './core/match/matchView';
export type * from './core/timeline/view';
export type { Basis, Outcome, Passage, Snippet, Stage } from './core/model/calls';
export type { Field, MarkedText, Marks, Piece } from './core/text/marked';
export type { CheckState, Verdict } from './core/model/verdict';

/** Questions about one timeline. The extension host passes the webview's on to the engine. */
export interface TimelineApi {
  rows(request: { query: Query; start: number; count: number }): Page;
  /** Undefined when the row no longer exists. */
  detail(request: { row: string }): Detail | undefined;
  /** Finds a row among those that the query gives or, with `denial`, the nearest denial after or before it. */
  locate(request: {
    query: Query;
    row?: string;
    denial?: 'next' | 'previous';
  }): { row: string; index: number } | undefined;
}

/** What a webview asks of the extension host. */
export interface HostApi extends AuditHostApi, MatchHostApi, ResponsesHostApi, TimelineApi {
  /** Sent on every load, since a hidden page is destroyed. The host answers with `showTimeline` or `showMatch`. */
  ready(request: null): void;
  act(request: { action: Action }): void;
  removeIngredient(request: { id: string }): void;
  reveal(request: { place: Place }): void;
  copyMarkdown(request: { row: string }): void;
  /** `rule` is an index into the rules that the row's detail quotes. */
  goToRule(request: { row: string; rule: number }): void;
}

export interface WebviewApi {
  /** The page saves `timeline`, by which the host finds its contents again after a reload. */
  showTimeline(request: { overview: Overview; timeline: string }): void;
  showMatch(request: { match: MatchState }): void;
  /** Clears any filter that hides the row, and selects it. A `query` takes the place of every filter. */
  select(request: { row: string; query?: Query }): void;
}

type InSession<Api> = {
  [Name in keyof Api]: Api[Name] extends (request: infer Request) => infer Reply
    ? (request: Request & { session: number }) => Reply
    : never;
};

/** What the extension host asks of the engine thread, which does all the reading, checking and storing. */
export interface EngineApi
  extends
    AuditEngineApi,
    DenialsApi,
    PolicyEngineApi,
    MatchEngineApi,
    ResponseFilesApi,
    TrustApi,
    InSession<TimelineApi> {
  /** Starts verifying. The engine watches the files and the trust store, and reports through `overview`. */
  open(request: { session: number; evidence: Evidence }): void;
  change(request: { session: number; evidence: Evidence }): void;
  verifyAgain(request: { session: number }): void;
  cancel(request: { session: number }): void;
  close(request: { session: number }): void;

  /** A place in a file that an editor can open or, for an archived or huge file, in a copy of the record. */
  source(request: { session: number; place: Place }): Input & { range: LineRange };
  markdown(request: { session: number; row: string }): string;

  /** For a receipt file that is open as text. Undefined for any other text. `path` finds the key files beside it. */
  annotate(request: { name: string; text: string; path?: string }): Annotations | undefined;
  /** Plain text that explains the member at an offset. */
  explainMember(request: {
    text: string;
    offset: number;
    formats: string[];
  }): { title: string; text: string } | undefined;
}

/** What the engine tells the extension host. */
export interface EngineEvents extends PolicyEvents {
  overview(request: { session: number; overview: Overview }): void;
  trustChanged(request: null): void;
  /** Holds no content from the evidence. */
  log(request: { line: string }): void;
}

/** The engine thread's `workerData`. */
export interface EngineSetup {
  trustFolder: string;
}
