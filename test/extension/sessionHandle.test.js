import { expect, test } from 'vitest';
import { SessionHandle } from '../../src/extension/sessionHandle';

function fakeEngine() {
  const listeners = { overview: new Set(), crash: new Set() };
  const on = (name) => (listener) => {
    listeners[name].add(listener);
    return { dispose: () => listeners[name].delete(listener) };
  };
  const calls = [];
  const call = async (method, request) => void calls.push({ method, ...request });
  const fire = (name, event) => listeners[name].forEach((listener) => listener(event));
  return { calls, call, tell: call, fire, onOverview: on('overview'), onCrash: on('crash') };
}

const verified = (revision) => ({ revision, state: 'done', verdict: 'verified', tone: 'good', ingredients: [] });

async function opened() {
  const engine = fakeEngine();
  const session = new SessionHandle(engine, { inputs: [{ path: 'a' }] });
  await session.open();
  engine.fire('overview', { session: session.id, overview: verified(7) });
  return { engine, session };
}

test('a crash takes the verdict away and offers to verify again', async () => {
  const { engine, session } = await opened();
  engine.fire('crash');
  expect(session.overview).toMatchObject({ state: 'unreadable', tone: 'warning', suggested: ['verifyAgain'] });
  expect(session.overview.verdict).toBeUndefined();
});

test('verifying again after a crash reopens all the evidence, and revisions keep rising', async () => {
  const { engine, session } = await opened();
  await session.add({ inputs: [{ path: 'b' }], heads: ['head'] });
  engine.fire('crash');
  const { revision } = session.overview;
  await session.verifyAgain();
  expect(engine.calls.at(-1)).toEqual({
    method: 'open',
    session: session.id,
    evidence: { inputs: [{ path: 'a' }, { path: 'b' }], heads: ['head'] },
  });
  engine.fire('overview', { session: session.id, overview: verified(0) });
  expect(session.overview.revision).toBeGreaterThan(revision);
});

test('another session’s overview is ignored', async () => {
  const { engine, session } = await opened();
  engine.fire('overview', { session: session.id + 1, overview: { ...verified(8), verdict: 'invalid' } });
  expect(session.overview.verdict).toBe('verified');
});

test('a closed session is not reopened by a dialog that answers late', async () => {
  const { engine, session } = await opened();
  session.dispose();
  await session.add({ inputs: [{ path: 'b' }] });
  expect(engine.calls.map(({ method }) => method)).toEqual(['open', 'close']);
});
