import { Peer } from '../src/peer';
import type { HostApi, MatchState, Overview, Query, WebviewApi } from '../src/protocol';

declare function acquireVsCodeApi(): {
  postMessage(message: unknown): void;
  getState(): Record<string, unknown> | undefined;
  setState(state: Record<string, unknown>): void;
};

/** The latest of each thing that the host has sent, and the last request that it could not carry out. */
export interface Sent {
  overview?: Overview;
  match?: MatchState;
  selection?: { row: string; query?: Query };
  failure?: string;
}

const editor = acquireVsCodeApi();
let deliver: ((change: Sent) => void) | undefined;

export const host = new Peer<HostApi, WebviewApi>((message) => editor.postMessage(message), {
  showTimeline: ({ overview, timeline }) => {
    if (readSaved('timeline') !== timeline) save('timeline', timeline);
    deliver?.({ overview, match: undefined });
  },
  showMatch: ({ match }) => deliver?.({ match, overview: undefined }),
  select: (selection) => deliver?.({ selection }),
});

export function connect(listener: (change: Sent) => void): void {
  deliver = listener;
  window.addEventListener('message', ({ data }) => {
    if (data && typeof data === 'object') host.receive(data);
  });
  command('ready', null);
}

/** Asks for something that has no answer to draw, and shows the failure if there is one. */
export function command<Name extends keyof HostApi>(
  method: Name,
  request: Parameters<typeof host.call<Name>>[1],
): void {
  host.call(method, request).catch(showFailure);
}

export function showFailure(error: unknown): void {
  deliver?.({ failure: error instanceof Error ? error.message : String(error) });
}

export function readSaved(name: string): unknown {
  return editor.getState()?.[name];
}

export function save(name: string, value: unknown): void {
  editor.setState({ ...editor.getState(), [name]: value });
}
