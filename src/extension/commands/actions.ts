import { homedir } from 'node:os';
import * as vscode from 'vscode';
import type { Action, Input } from '../../protocol';
import { inform, reportingErrors, withProgress } from '../feedback';
import { inert } from '../inert';
import { browse, folderOf, isFolder, nameOf } from '../inputs';
import type { Services } from '../services';
import type { Session } from '../session';
import type { Timeline } from '../views/timeline';
import { askForHash, pickResponses } from './pickers';
import { includesSample } from './sample';
import { nameIssuer, trustCarriedKeys, trustFromFile, trustThumbprint } from './trust';

/** Carries out what a button in a view, or the command of the same name, asks for. */
export async function perform(services: Services, action: Action, timeline?: Pick<Timeline, 'session'>): Promise<void> {
  const session = timeline?.session;
  const near = folderOf(session?.evidence.inputs ?? []);
  if (action === 'trustKeys') return trustFromFile(services, 'keys', near, session);
  if (action === 'trustTime') return trustFromFile(services, 'time', near, session);
  if (action === 'nameIssuer') return nameIssuer(services);
  if (!session) throw new Error('Open the receipts in Receipt Inspector first.');

  switch (action) {
    case 'trustCarriedKeys':
      return trustCarriedKeys(services, session);
    case 'trustThumbprint':
      return trustThumbprint(services, session);
    case 'addFiles': {
      const inputs = await browse('files', 'Add Files to the Timeline', near);
      return inputs && session.add({ inputs });
    }
    case 'addResponses': {
      const responses = await pickResponses(session.evidence.inputs);
      return responses && session.add({ responses });
    }
    case 'expectHead':
      return expectHead(session);
    case 'allowGaps':
      return session.add({ allowGaps: true });
    case 'exportReport':
      return exportReport(services, session);
    case 'verifyAgain':
      return session.verifyAgain();
    case 'cancel':
      return session.cancel();
    case 'openAsText':
      return openAsText(services, session);
    default:
      return action satisfies never;
  }
}

async function expectHead(session: Session): Promise<void> {
  const head = await askForHash(
    'Expect Chain Head',
    'The hash of the chain’s last receipt, from a source other than this evidence. It exposes a cut tail.',
  );
  if (head) await session.add({ heads: [head] });
}

async function exportReport(services: Services, session: Session): Promise<void> {
  const { inputs } = session.evidence;
  // The sample lies in the extension's own folder, which an update replaces.
  const folder = folderOf(includesSample(services, inputs) ? [] : inputs) ?? vscode.Uri.file(homedir());
  const target = await vscode.window.showSaveDialog({
    title: 'Export Report',
    defaultUri: vscode.Uri.joinPath(folder, 'receipt-report.html'),
    filters: { 'HTML or JSON': ['html', 'json'] },
  });
  if (!target) return;
  if (target.scheme !== 'file') throw new Error('Save the report on the machine that holds the evidence.');
  const path = target.fsPath;
  await withProgress('Writing the report', (options) =>
    services.engine.call('report', { session: session.id, path }, options),
  );
  // A local browser cannot open a remote file.
  const choices = vscode.env.remoteName ? [] : ['Open'];
  void reportingErrors(async () => {
    if (await inform(`Saved the report as ${nameOf({ path })}.`, ...choices)) await vscode.env.openExternal(target);
  });
}

async function openAsText({ documents }: Services, { evidence: { inputs, pasted } }: Session): Promise<void> {
  const all: Input[] = pasted === undefined ? inputs : [...inputs, { name: 'selection.txt', text: pasted }];
  const items = all.map((input) => ({ label: inert(nameOf(input)), input }));
  const chosen = items.length > 1 ? await vscode.window.showQuickPick(items, { title: 'Open as Text' }) : items[0];
  if (!chosen) return;
  const uri = 'path' in chosen.input ? vscode.Uri.file(chosen.input.path) : undefined;
  const [input] = uri && (await isFolder(uri)) ? ((await browse('files', 'Open as Text', uri)) ?? []) : [chosen.input];
  if (input) await documents.show(input);
}
