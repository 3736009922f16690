import * as vscode from 'vscode';
import type { Action, Input } from '../../protocol';
import { inert } from '../inert';
import { browse, folderOf, isFolder, nameOf } from '../editorInputs';
import type { Services } from '../services';
import type { SessionHandle } from '../sessionHandle';
import { askForHash, pickResponses } from './pickers';
import { nameIssuer, trustCarriedKeys, trustFromFile, trustThumbprint } from './trust';
import { compareWithReport, exportCsv, exportReport, saveExcerpt, type Viewed } from './workPapers';

/** Carries out what a button in a view, or the command of the same name, asks for. */
export async function perform(services: Services, action: Action, timeline?: Viewed): Promise<void> {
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
      return exportReport(services, timeline);
    case 'exportCsv':
      return exportCsv(services, timeline);
    case 'saveExcerpt':
      return saveExcerpt(services, timeline);
    case 'compareReport':
      return compareWithReport(timeline);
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

async function expectHead(session: SessionHandle): Promise<void> {
  const head = await askForHash(
    'Expect Chain Head',
    'The hash of the chain’s last receipt, from a source other than this evidence. It exposes a cut tail.',
  );
  if (head) await session.add({ heads: [head] });
}

async function openAsText({ documents }: Services, { evidence: { inputs, pasted } }: SessionHandle): Promise<void> {
  const all: Input[] = pasted === undefined ? inputs : [...inputs, { name: 'selection.txt', text: pasted }];
  const items = all.map((input) => ({ label: inert(nameOf(input)), input }));
  const chosen = items.length > 1 ? await vscode.window.showQuickPick(items, { title: 'Open as Text' }) : items[0];
  if (!chosen) return;
  const uri = 'path' in chosen.input ? vscode.Uri.file(chosen.input.path) : undefined;
  const [input] = uri && (await isFolder(uri)) ? ((await browse('files', 'Open as Text', uri)) ?? []) : [chosen.input];
  if (input) await documents.show(input);
}
