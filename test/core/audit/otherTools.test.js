import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeExcerpt, writeReport } from '../../../src/core/report/write';
import { inspect, problemsOf } from '../../support/inspect';
import { hasSamples, sample, sampleCases } from '../../support/samples';
import { scratch } from '../../support/scratch';
import { audit, linksIn } from './support';

const cases = ['asqav-cases.json', 'acta-cases.json', 'more-formats/cases.json'].flatMap((table) =>
  sampleCases(table, (rows) => rows.filter(({ verdict }) => verdict.includes('verified'))).map((row) => ({
    ...row,
    folder: table.slice(0, table.indexOf('/') + 1),
  })),
);

test.skipIf(!hasSamples).each(cases)(
  '$why: adds up, continues its own report, and verifies in excerpts',
  async (row) => {
    const [files, keys] = [row.files, [row.keys ?? []].flat()].map((names) =>
      names.map((name) => sample(row.folder, name)),
    );
    const { inspection, items, sheet, rows } = await audit(files, { keys });
    for (const link of linksIn(sheet)) if (link.kind === 'figure') expect(rows(link.rows)).toHaveLength(link.count);

    const { folder } = scratch();
    const baseline = join(folder, 'report.json');
    // The second replaces the first only if that is known for a report.
    for (const path of [baseline, baseline, join(folder, 'report.html')])
      await writeReport(inspection, path, 'Trusted');
    const again = await inspect(files, { keys, baseline });
    expect(again.verdict).toBe(inspection.verdict);
    if (inspection.verdict !== 'verified') return;
    expect(again.continuity.chains.map(({ fate }) => fate)).toEqual(inspection.chains.map(() => 'continued'));

    const signed = items.filter(({ check, verdict }) => !check && verdict === 'verified');
    const choices = [signed, signed.filter((_, at) => at % 2 === 0), signed.slice(-1)];
    for (const [at, chosen] of choices.entries()) {
      const path = join(folder, `excerpt${at}.jsonl`);
      await writeExcerpt(inspection, chosen, path);
      const excerpt = await inspect([path], { keys, allowGaps: true });
      expect([at, excerpt.verdict, ...[excerpt, ...excerpt.entries].flatMap(problemsOf)]).toEqual([at, 'verified']);
    }
  },
);
