// The auditor's overview: who signed, whether it is complete, what was denied and what changed.
import type { Inspection } from '../inspection/inspector';
import type { Entry } from '../model/evidence';
import { isRefusal } from '../timeline/filter';
import type { Item } from '../timeline/items';
import { regimesOf } from '../timeline/traits';
import { activitySection, whatWasDenied } from './activity';
import { describeChanges } from './changes';
import { isItComplete } from './completeness';
import { pictureOf } from './lanes';
import type { AuditSection, AuditSheet } from './sheet';
import { whoSigned } from './signers';
import { talliesOf } from './tallies';
import { figure, nameWord, say, tableOf } from './words';

/** `items` are the timeline's rows, so that every figure counts what the timeline shows. */
export function auditOf(inspection: Inspection, items: readonly Item[]): AuditSheet {
  const tallies = talliesOf(items);
  const changes = describeChanges(tallies.find(({ standing }) => standing === 'signed')?.calls ?? []);
  const sinceBaseline = inspection.checks.flatMap(({ code, message }) =>
    code === 'baseline_change' ? say(message) : [],
  );
  const sections = [...tallies.map(activitySection), changes.section, regimeSection(inspection, items)];
  return {
    answers: [
      whoSigned(inspection, tallies),
      isItComplete(inspection, items, tallies),
      whatWasDenied(tallies),
      { id: 'changes', question: 'What changed?', statements: [...changes.statements, ...sinceBaseline] },
    ],
    picture: pictureOf(inspection, tallies, changes.policies),
    sections: sections.filter(({ tables }) => tables.length > 0),
  };
}

function regimeSection(inspection: Inspection, items: readonly Item[]): AuditSection {
  const regimes = [...regimesOf(inspection)].sort(([a], [b]) => (a < b ? -1 : 1));
  const rowOf = new Map<Entry, Item>();
  for (const item of regimes.length > 0 ? items : [])
    if (!item.check) for (const entry of item.entries) rowOf.set(entry, item);
  const about = { id: 'regimes', title: 'Cited for each regime', columns: ['Regime', '#Rows', '#Denials'] };
  return {
    id: 'regimes',
    title: 'Regimes',
    caption: 'As the issuer maps them in packs whose seals hold. A mapping is a claim, and no proof of compliance.',
    tables: tableOf(about, regimes, ([regime, cited]) => {
      const rows = [...new Set([...cited].flatMap((entry) => rowOf.get(entry) ?? []))];
      const denials = rows.filter(isRefusal).length;
      return [
        [nameWord(regime, 'No regime named')],
        [figure(rows.length, { where: { regime } })],
        denials > 0 ? [figure(denials, { where: { regime }, deniedOnly: true })] : [],
      ];
    }),
  };
}
