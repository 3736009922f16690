import * as vscode from 'vscode';
import { browse, folderOf, inputOfDocument, inputOfUri, uriOfTab } from '../editorInputs';
import type { Services } from '../services';

/** From the palette there are no URIs: opens the file in the active editor, or asks. */
export async function openInInspector(services: Services, uris: vscode.Uri[]): Promise<void> {
  if (uris.length > 0) return services.timelines.open({ inputs: await Promise.all(uris.map(inputOfUri)) });
  const active = services.timelines.active ? undefined : uriOfTab(vscode.window.tabGroups.activeTabGroup.activeTab);
  return active ? openInInspector(services, [active]) : browseAndOpen(services, 'files');
}

export async function browseAndOpen({ timelines }: Services, kind: 'files' | 'folder'): Promise<void> {
  const inputs = await browse(kind, 'Open in Receipt Inspector', folderOf([]));
  if (inputs) await timelines.open({ inputs });
}

/** A lens judges the text as it stands, so its timeline includes unsaved changes. */
export async function openFromLens({ timelines }: Services, uri: vscode.Uri, row?: string): Promise<void> {
  await timelines.open({ inputs: [inputOfDocument(await vscode.workspace.openTextDocument(uri))] }, { row });
}
