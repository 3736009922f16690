// From a denial in the Denials view or the terminal to its receipt or, failing that, to what its text says.
import * as vscode from 'vscode';
import { workspaceFiles } from '../commands/findFiles';
import { explain } from '../commands/explainDenial';
import { inform, withProgress } from '../feedback';
import type { Services } from '../services';
import type { ListedDenial } from './denialsView';

const NOTICE_MS = 10_000;

export async function openListed(services: Services, { text, time, inLog }: ListedDenial): Promise<void> {
  const { engine, timelines } = services;
  const following = inLog && timelines.withSession(inLog.session);
  if (following && (await engine.call('locate', { session: inLog.session, row: inLog.row, query: {} })))
    return following.show(inLog.row);
  if (text !== undefined) return openPrinted(services, text, time, inLog?.path);
  if (inLog?.path) return timelines.open({ inputs: [{ path: inLog.path }] }, { row: inLog.row });
  void inform('That call is no longer in an open timeline.');
}

/** `log` is a file that may hold the receipt, beside those of the workspace. */
export async function openPrinted(services: Services, text: string, printedAt?: number, log?: string): Promise<void> {
  const receipt = await withProgress('Looking for the call’s receipt', async (options) => {
    const { paths } = await workspaceFiles(options.signal);
    return services.engine.call('findReceipt', { text, printedAt, paths: log ? [log, ...paths] : paths }, options);
  });
  if (!receipt) return explain(services, text, []);
  await services.timelines.open({ inputs: [{ path: receipt.path }] }, { row: receipt.row });
  if (receipt.isByTime)
    vscode.window.setStatusBarMessage('The message has no call id. This receipt has its tool and its time.', NOTICE_MS);
}
