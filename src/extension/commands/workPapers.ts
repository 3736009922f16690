// What an auditor takes away from a timeline: a report, a spreadsheet, or an excerpt for someone else.
import { homedir } from 'node:os';
import * as vscode from 'vscode';
import { plural } from '../../core/text/visible';
import type { Viewing } from '../../protocol';
import { inform, reportingErrors, withProgress } from '../feedback';
import { folderOf, nameOf } from '../editorInputs';
import type { Services } from '../services';
import type { SessionHandle } from '../sessionHandle';
import { includesSample } from './sample';

/** Evidence and, where a timeline shows it, what that shows. */
export interface Viewed {
  session: SessionHandle;
  viewing?: Viewing;
}

export async function exportReport(services: Services, timeline: Viewed): Promise<void> {
  const filters = { 'HTML, JSON or CSV': ['html', 'htm', 'json', 'csv'] };
  const path = await chooseTarget(services, timeline, 'Export Report', 'receipt-report.html', filters);
  if (!path) return;
  const request = { session: timeline.session.id, path, zone: timeline.viewing?.zone };
  await withProgress('Writing the report', (options) => services.engine.call('report', request, options));
  offerToOpen(path, `Saved the report as ${nameOf({ path })}.`);
}

export async function exportCsv(services: Services, timeline: Viewed): Promise<void> {
  const path = await chooseTarget(services, timeline, 'Export the Calls Shown', 'calls.csv', { CSV: ['csv'] });
  if (!path) return;
  const request = { session: timeline.session.id, path, query: {}, ...timeline.viewing };
  const calls = await withProgress('Writing the calls', (options) => services.engine.call('csv', request, options));
  offerToOpen(path, `Saved ${plural(calls, 'call')} as ${nameOf({ path })}.`);
}

export async function saveExcerpt(services: Services, timeline: Viewed): Promise<void> {
  const filters = { Receipts: ['jsonl', 'json'] };
  const path = await chooseTarget(services, timeline, 'Save the Rows Shown', 'excerpt.receipts.jsonl', filters);
  if (!path) return;
  const request = { session: timeline.session.id, path, query: timeline.viewing?.query ?? {} };
  const saved = await withProgress('Saving the excerpt', (options) =>
    services.engine.call('excerpt', request, options),
  );
  void inform(
    `${saved} Whoever gets ${nameOf({ path })} needs the issuer’s keys, and must verify it as an excerpt (--allow-gaps).`,
  );
}

export async function compareWithReport({ session }: Viewed): Promise<void> {
  const [uri] =
    (await vscode.window.showOpenDialog({
      title: 'Compare with an Earlier JSON Report',
      defaultUri: folderOf(session.evidence.inputs),
      filters: { 'JSON reports': ['json'], 'All files': ['*'] },
    })) ?? [];
  if (uri && uri.scheme !== 'file') throw new Error('Choose a report on the machine that holds the evidence.');
  if (uri) await session.add({ baseline: { path: uri.fsPath } });
}

async function chooseTarget(
  services: Services,
  { session: { evidence } }: Viewed,
  title: string,
  name: string,
  filters: Record<string, string[]>,
): Promise<string | undefined> {
  // The sample lies in the extension's own folder, which an update replaces.
  const inputs = includesSample(services, evidence.inputs) ? [] : evidence.inputs;
  const defaultUri = vscode.Uri.joinPath(folderOf(inputs) ?? vscode.Uri.file(homedir()), name);
  const target = await vscode.window.showSaveDialog({ title, defaultUri, filters });
  if (target && target.scheme !== 'file') throw new Error('Save it on the machine that holds the evidence.');
  return target?.fsPath;
}

function offerToOpen(path: string, message: string): void {
  // A local program cannot open a remote file.
  const choices = vscode.env.remoteName ? [] : ['Open'];
  void reportingErrors(async () => {
    if (await inform(message, ...choices)) await vscode.env.openExternal(vscode.Uri.file(path));
  });
}
