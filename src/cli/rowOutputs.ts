import type { Inspection } from '../core/inspection/inspector';
import { summarise } from '../core/report/summary';
import { writeExcerpt } from '../core/report/write';
import { visible } from '../core/text/visible';
import type { Item } from '../core/timeline/items';
import { interruptibly } from './interrupt';
import { banner, print } from './terminal';

export async function printCsv(items: readonly Item[], inspection: Inspection, zone?: string): Promise<void> {
  const { csvOf } = await import('../core/audit/csv');
  await print(csvOf(items, inspection, zone));
  // Each row has its own verdict, but none shows a hole or a broken seal.
  if (!process.stderr.isTTY) return;
  const { tone, headline } = summarise(inspection);
  process.stderr.write(`${banner(tone, inspection.verdict, headline)}\n`);
}

export async function saveExcerpt(items: readonly Item[], inspection: Inspection, path: string, tells: boolean) {
  const saved = await interruptibly((signal) => writeExcerpt(inspection, items, path, signal));
  if (tells) await print([`\n${saved} Verify ${visible(path)} with --allow-gaps.\n`]);
}
