// These run in the browser, so that no figure includes the driver's round trips. Each must stand alone.

/** For every frame. The workbench notes its last click, and a webview's outer frame notes when each milestone shows. */
export function recordMilestones() {
  const times = (window.milestones = {});
  if (window === window.top) return addEventListener('mouseup', () => (times.click = Date.now()), true);
  if (window.parent !== window.top || !location.pathname.includes('/webview/')) return;
  const selectors = {
    firstRows: '[data-testid="row"][data-kind="call"]',
    verdict: '[data-testid="verdict"][data-state]:not([data-state="working"])',
    match: '[data-testid="match"]',
  };
  const timer = setInterval(() => {
    // A page stays hidden until its frame gets this id.
    const page = document.getElementById('active-frame')?.contentDocument;
    for (const [name, selector] of Object.entries(selectors)) {
      if (!times[name] && page?.querySelector(selector)) times[name] = Date.now();
    }
    if (times.match || (times.verdict && times.firstRows)) clearInterval(timer);
  }, 16);
}

/** Milliseconds from a gesture to the end of the first frame that has an element matching `until`. */
export async function timeGesture({ on, type, key, until }) {
  if (document.querySelector(until)) throw new Error(`${until} was there before the gesture.`);
  const target = document.querySelector(on);
  const start = performance.now();
  if (key) target.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
  else if (type === undefined) target.click();
  else Object.assign(target, { value: type }).dispatchEvent(new InputEvent('input', { bubbles: true }));
  do {
    await new Promise(requestAnimationFrame);
    if (performance.now() - start > 30_000) throw new Error(`${until} never appeared.`);
  } while (!document.querySelector(until));
  await new Promise((resolve) => setTimeout(resolve));
  return { ms: performance.now() - start };
}

/** Scrolls by `step` pixels in each frame. Gives the frames' lengths, and how many had a row in view still to come. */
export async function scrollFrames({ frames, step }) {
  const list = document.querySelector('[data-testid="list"]');
  const view = list.getBoundingClientRect();
  const isInView = (row) => {
    const { top, bottom } = row.getBoundingClientRect();
    return bottom > view.top && top < view.bottom;
  };
  const lengths = [];
  let incomplete = 0;
  const from = list.scrollTop;
  for (let last = await new Promise(requestAnimationFrame); lengths.length < frames;) {
    list.scrollTop += step;
    const now = await new Promise(requestAnimationFrame);
    lengths.push(now - last);
    last = now;
    if ([...list.querySelectorAll('.row-awaited')].some(isInView)) incomplete++;
  }
  return { lengths, incomplete, distance: list.scrollTop - from };
}
