import { createParser } from 'eventsource-parser';
import { tryParseJson } from '../../../json/parse';
import { itemsOf, membersOf, textOf, type JsonObject } from '../../../json/value';
import type { CortexFact, StreamEndFact } from '../exportFacts';
import { columnValue, countOf, prefixedId } from './columns';
import { readAttempt, readPending, type StepPlace } from './runRecords';

interface StreamFrame {
  event: string;
  data: JsonObject;
  offset: number;
  isDamaged?: boolean;
}

interface FrameFact {
  fact: CortexFact;
  offset: number;
}

const FRAME_START = /^\uFEFF?event: ?(\w+)(?:\r\n?|\n)data: ?(\{.*)/gm;

/** Other products use the same event names, so each must come with a member that is Cortex's. */
const TELLTALES = new Map([
  ['run_started', /"(arun|agt)_/],
  ['step', /"astp_/],
  ['tool_call', /"tool_id"/],
  ['suspended', /"pending"|"arun_/],
  ['safety_block', /"cortex: /],
  ['error', /"cortex: /],
  ['done', /"arun_/],
  ['incomplete', /"arun_/],
]);

export function looksLikeStream(head: string): boolean {
  return [...head.matchAll(FRAME_START)].some(([, event = '', data = '']) => TELLTALES.get(event)?.test(data));
}

/** Each offset is that of the fact's frame, in UTF-16 units. */
export function readStream(text: string): FrameFact[] {
  return readFrames(splitFrames(text), true);
}

function splitFrames(text: string): StreamFrame[] {
  const frames: StreamFrame[] = [];
  let start: number | undefined;
  const parser = createParser({
    onEvent: ({ event = '', data }) => {
      const value = tryParseJson(data)?.value;
      frames.push({ event, data: membersOf(value), offset: start ?? 0, isDamaged: value === undefined });
    },
  });
  // The parser reports no positions, so it gets one line at a time. Captures joined end to end have several BOMs.
  for (const { 0: whole, 1: line = '', index } of text.matchAll(/\uFEFF?([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    if (line) start ??= whole.startsWith('\uFEFF') ? index + 1 : index;
    parser.feed(`${line}\n`);
    if (!line) start = undefined;
  }
  // A last frame that is cut off shows as the end of the capture.
  if (frames.at(-1)?.isDamaged) frames.pop();
  return frames;
}

/** The dashboard's `runs.events`, which holds the same frames as a stream. */
export function readEventPage(body: JsonObject): CortexFact[] | undefined {
  if (!Array.isArray(body.events) || !['next', 'lost', 'done', 'available'].every((name) => name in body)) {
    return undefined;
  }
  const frames = itemsOf(body.events).map((item) => {
    const { event, data } = membersOf(item);
    return { event: textOf(event) ?? '', data: membersOf(columnValue(data)), offset: 0 };
  });
  return readFrames(frames, false).map(({ fact }) => fact);
}

function readFrames(frames: StreamFrame[], reportsCut: boolean): FrameFact[] {
  const found: FrameFact[] = [];
  const firstNamed = frames.find(({ event, data }) => event === 'run_started' || prefixedId(data.run_id, 'arun'));
  let place: StepPlace = { run: firstNamed?.event === 'run_started' ? undefined : textOf(firstNamed?.data.run_id) };
  let agent: string | undefined;
  let segments: string[] = [];
  let seen = new Map<string, number>();
  let unfinished: number | undefined;

  const moveTo = (next: StepPlace) => {
    place = next;
    segments = [];
    seen = new Map();
  };
  const end = (event: StreamEndFact['event'], data: JsonObject, offset: number) => {
    const outcome = { state: textOf(data.state), stopReason: textOf(data.stop_reason), error: textOf(data.message) };
    found.push({
      fact: { kind: 'stream-end', ...place, event, ...outcome, segments, hasCalls: seen.size > 0 },
      offset,
    });
    segments = [];
    unfinished = undefined;
  };

  for (const { event, data, offset, isDamaged } of frames) {
    if (isDamaged) {
      if (TELLTALES.has(event)) found.push({ fact: { kind: 'unread', run: place.run, where: 'frame' }, offset });
      continue;
    }
    if (event === 'token' || TELLTALES.has(event)) unfinished = offset;
    if (event === 'run_started') {
      moveTo({ run: textOf(data.run_id) });
      agent = textOf(data.agent_id);
    } else if (event === 'step') {
      moveTo({ run: place.run, stepId: textOf(data.step_id), step: countOf(data.index) });
      const { run, stepId, step } = place;
      if (stepId && step !== undefined) found.push({ fact: { kind: 'step', run, agent, stepId, step }, offset });
    } else if (event === 'token') {
      segments.push(textOf(data.content) ?? '');
    } else if (event === 'tool_call') {
      const fact = readAttempt([data.tool_id, data.tool_name, data.arguments], place, seen);
      found.push({ fact, offset });
    } else if (event === 'suspended') {
      for (const fact of readPending(data, place)) found.push({ fact, offset });
      unfinished = undefined;
    } else if (event === 'safety_block' || event === 'error' || event === 'done' || event === 'incomplete') {
      end(event, data, offset);
    }
  }
  if (reportsCut && unfinished !== undefined) end('cut', {}, unfinished);
  return found;
}
