import type { Pool } from '../core/inspection/pool';
import { InputError } from '../core/limits';
import { toMarkdown } from '../core/report/markdown';
import type { Handlers, Peer } from '../peer';
import type { EngineApi, EngineEvents, Overview } from '../protocol';
import { annotationHandlers } from './annotating';
import { auditingHandlers } from './auditing';
import { denialHandlers } from './denialHandlers';
import { matchHandlers } from './matching';
import { collectGarbage, usedHeapBytes } from './memory';
import { sourceAt } from './places';
import { responseFileHandlers } from './responseFiles';
import { PolicyDesk } from './policyDesk';
import { Session, type EngineServices } from './session';
import { trustHandlers } from './trustHandlers';
import type { UserTrust } from './userTrust';

const LARGE_HEAP_BYTES = 48 * 1024 * 1024;

/** Answers the extension host. Every session shares the one pool and the one trust store. */
export function createEngine(
  user: UserTrust,
  pool: Pool,
  tell: Peer<EngineEvents, EngineApi>['tell'],
): Handlers<EngineApi> {
  const services: EngineServices = {
    pool,
    trust: (evidence) => user.trustFor(evidence),
    isSample: (evidence) => user.sample.isOwnTimeline(evidence),
    workspacePolicies: () => policies.workspacePaths,
    log: (line) => tell('log', { line }),
  };
  const sessions = new Map<number, Session>();
  const policies: PolicyDesk = new PolicyDesk(sessions, (event) => tell('decidedCallsChanged', event));
  const sessionOf = (id: number): Session => {
    const session = sessions.get(id);
    if (!session) throw new InputError('That timeline is closed.');
    return session;
  };
  const inspectionOf = async (id: number) => (await sessionOf(id).finished()).inspection;

  const followTrust = (): void => {
    for (const session of sessions.values()) session.follow();
    tell('trustChanged', null);
  };

  return {
    ...trustHandlers(user, sessionOf, followTrust),
    ...policies.handlers,
    open({ session, evidence }) {
      void sessions.get(session)?.close();
      const publish = (overview: Overview): void => {
        tell('overview', { session, overview });
        if (overview.state !== 'working') policies.follow(session);
      };
      sessions.set(session, new Session(evidence, services, publish));
    },
    change({ session, evidence }) {
      const hasOwnTrust = evidence.sampleTrust ?? sessionOf(session).evidence.sampleTrust;
      sessionOf(session).change(evidence);
      if (hasOwnTrust) tell('trustChanged', null);
    },
    verifyAgain: ({ session }) => sessionOf(session).verifyAgain(),
    cancel: ({ session }) => sessionOf(session).cancel(),
    async close({ session }) {
      const closed = sessions.get(session)?.close();
      sessions.delete(session);
      policies.follow(session);
      await closed;
      if (usedHeapBytes() > LARGE_HEAP_BYTES) await collectGarbage();
    },

    rows: ({ session, query, start, count }) => sessionOf(session).shown.page(query, start, Math.min(count, 1000)),
    detail: ({ session, row }) => sessionOf(session).shown.detail(row),
    locate: ({ session, query, row, denial }) => sessionOf(session).shown.locate(query, row, denial),
    source: async ({ session, place }) => sourceAt(await inspectionOf(session), place),
    async markdown({ session, row }) {
      await sessionOf(session).finished();
      const detail = sessionOf(session).shown.detail(row);
      if (!detail) throw new InputError('That row is no longer in the timeline.');
      return toMarkdown(detail);
    },
    ...auditingHandlers(sessionOf),

    ...matchHandlers(services, (session) => sessionOf(session).finished()),
    ...responseFileHandlers(inspectionOf),

    ...denialHandlers(services, sessionOf),
    ...annotationHandlers(services, () => tell('trustChanged', null)),
  };
}
