import { isStopped } from '../core/denials/mentions';
import { findById, findByTime } from '../core/denials/receiptSearch';
import { requestFor, siftText } from '../core/denials/siftText';
import { Pace } from '../core/pace';
import { buildItems } from '../core/timeline/items';
import type { DenialsApi } from './denialProtocol';
import type { Handlers } from '../peer';
import { DenialFeed } from './denialFeed';
import { GuardedInspector } from './memory';
import type { EngineServices, Session } from './session';

export function denialHandlers(services: EngineServices, sessionOf: (id: number) => Session): Handlers<DenialsApi> {
  const feed = new DenialFeed();
  return {
    hearOutput: ({ place, text }) => feed.hearOutput(place, text),
    hearLog({ session, rows }) {
      const wanted = new Set(rows);
      return feed.hearLog(session, sessionOf(session).timeline?.items.filter(({ id }) => wanted.has(id)) ?? []);
    },
    forgetDenials: () => feed.forget(),
    holdsDenial: async ({ text }) => (await siftText(text)).denials.length > 0,

    async explainText({ text, paths }, { signal }) {
      const pace = new Pace(signal);
      const sifted = await siftText(text, pace);
      const unsigned = sifted.denials.filter(({ best }) => best.form !== 'receipt');
      const evidence = requestFor(sifted, { found: await findById(unsigned, paths, pace) });
      const items = buildItems(
        await new GuardedInspector(services.pool).inspect(evidence, services.trust(evidence), { signal }),
      );
      return { evidence, row: items.find(isStopped)?.id };
    },

    async findReceipt({ text, paths, printedAt }, { signal }) {
      const pace = new Pace(signal);
      const [denial, ...others] = (await siftText(text, pace)).denials;
      if (!denial || others.length > 0) return undefined;
      const isByTime = !denial.invocation && printedAt !== undefined;
      const found = isByTime
        ? await findByTime(denial, printedAt, paths, pace)
        : (await findById([denial], paths, pace)).get(denial);
      return found && { path: found.path, row: found.id, isByTime };
    },
  };
}
