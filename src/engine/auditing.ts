import { auditOf } from '../core/audit/audit';
import { writeCsv, writeExcerpt, writeReport } from '../core/report/write';
import { selectRows } from '../core/timeline/selectRows';
import type { Handlers } from '../peer';
import type { AuditEngineApi, AuditSheet, Query } from '../protocol';
import type { Session } from './session';

/** The overview and the work papers of an open timeline. A paper waits for the checks that are under way. */
export function auditingHandlers(sessionOf: (id: number) => Session): Handlers<AuditEngineApi> {
  const sheets = new WeakMap<object, AuditSheet>();
  const shownIn = async (session: number, query: Query) => {
    const { items, inspection } = await sessionOf(session).finished();
    return { inspection, shown: selectRows(items, query, inspection) };
  };
  return {
    audit({ session }) {
      const { timeline } = sessionOf(session);
      if (timeline && !sheets.has(timeline)) sheets.set(timeline, auditOf(timeline.inspection, timeline.items));
      return timeline && sheets.get(timeline);
    },
    async report({ session, path, zone }, { signal }) {
      const { items, inspection } = await sessionOf(session).finished();
      await writeReport(inspection, path, 'Trusted: the user chose to in the editor', { items, zone, signal });
    },
    async csv({ session, path, query, zone }, { signal }) {
      const { inspection, shown } = await shownIn(session, query);
      await writeCsv(inspection, shown, path, { zone, signal });
      return shown.filter(({ kind }) => kind === 'call').length;
    },
    async excerpt({ session, path, query }, { signal }) {
      const { inspection, shown } = await shownIn(session, query);
      return writeExcerpt(inspection, shown, path, signal);
    },
  };
}
