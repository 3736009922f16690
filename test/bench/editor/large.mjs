import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { percentile, repeat } from '../support/sampling.mjs';
import { atMost, count, PERCENT } from '../support/table.mjs';
import { scrollFrames, timeGesture } from './inPage.mjs';
import { withStall } from './stalls.mjs';
import { openTimeline, restart, withEditor } from './window.mjs';

const PACK = 'large.audit-pack.json';
const LIST = '[data-testid="list"]';
const FRAMES = 240;
/** Three rows in each frame: a fast flick. */
const SCROLL_STEP = 120;
/** Two frames at 60 Hz, so that no more than one is dropped at a time. */
const SMOOTH_MS = 34;

export async function measureLargeTimeline({ inputs, sizes, table, runs }) {
  const input = await inputs.get('receipts', sizes.large);
  const subject = `Editor, pack of ${count(input.size)}`;
  await withEditor({ files: { [PACK]: input.pack }, keys: input.keys }, async (editor) => {
    await restart(editor);
    const idle = await withStall(editor, () => sleep(5000));
    const stallLimit = { against: ['idle host', idle.stall], target: atMost(50) };
    const opened = await withStall(editor, () => openTimeline(editor, PACK, input.size));
    table.add(`${subject}: click to first rows, new window`, opened.firstRows);
    table.add(`${subject}: click to verdict, new window`, opened.whole);
    table.add(`${subject}: longest stall of the host while opening`, opened.stall, stallLimit);

    const frame = await editor.webviewFrame();
    const { stall, ...gestures } = await withStall(editor, () => repeat(runs * 3, () => timeGestures(frame, input)));
    for (const [name, ms] of Object.entries(gestures)) table.add(`${subject}: ${name}`, ms, { target: atMost(100) });
    table.add(`${subject}: longest stall of the host in use`, stall, stallLimit);

    const still = await frame.evaluate(scrollFrames, { frames: FRAMES, step: 0 });
    const { lengths, incomplete, distance } = await frame.evaluate(scrollFrames, { frames: FRAMES, step: SCROLL_STEP });
    assert.ok(distance >= (FRAMES * SCROLL_STEP) / 2, `The list scrolled only ${distance} pixels.`);
    table.add(`${subject}: frame while scrolling, 95th percentile`, percentile(lengths, 95), {
      against: ['at rest', percentile(still.lengths, 95)],
      target: atMost(SMOOTH_MS),
    });
    table.add(`${subject}: longest frame while scrolling`, Math.max(...lengths));
    table.add(`${subject}: frames with a blank row while scrolling`, incomplete / FRAMES, { unit: PERCENT });
  });
}

/** Each gesture ends only when the right rows are drawn. The round leaves the list as it found it. */
async function timeGestures(frame, { size, denials, callsByTool }) {
  const time = async (gesture) => (await frame.evaluate(timeGesture, gesture)).ms;
  const showing = (total) => `${LIST}[data-total="${total}"][aria-busy="false"] [data-testid="row"]`;
  const selected = (filter) => `[data-testid="row"][aria-selected="true"]${filter}`;
  const [deniedOnly, search] = ['[data-testid="denied-only"]', '[data-testid="search"]'];
  const [[tool, calls]] = Object.entries(callsByTool);
  const times = {};

  times['filter by denial'] = await time({ on: deniedOnly, until: showing(denials) });
  times['clear the filter'] = await time({ on: deniedOnly, until: showing(size) });
  times.search = await time({ on: search, type: tool, until: showing(calls) });
  await time({ on: search, type: '', until: showing(size) });
  times['jump to the last row'] = await time({ on: LIST, key: 'End', until: selected(`[aria-posinset="${size}"]`) });
  times['jump to the previous denial'] = await time({
    on: '[data-action="previousDenial"]',
    until: selected(`[data-outcome="denied"]:not([aria-posinset="${size}"])`),
  });
  await time({ on: LIST, key: 'Home', until: selected('[aria-posinset="1"]') });
  await time({ on: LIST, key: 'Escape', until: `${LIST}:not([aria-activedescendant])` });
  return times;
}
