import * as vscode from 'vscode';
import type { Action } from '../../protocol';
import { reportingErrors } from '../feedback';
import { urisOfArguments } from '../editorInputs';
import type { Services } from '../services';
import { perform } from './actions';
import { explainDenial, explainTerminalDenial } from './explainDenial';
import { browseAndOpen, openFromLens, openInInspector } from './open';
import { openSample } from './sample';
import { manageTrust } from './trust';
import { verifyActive, verifyFiles, verifyFromLens } from './verifyResponse';

/** The actions that are commands as well as buttons. */
const ACTIONS: Action[] = [
  'trustKeys',
  'trustCarriedKeys',
  'trustThumbprint',
  'trustTime',
  'nameIssuer',
  'addFiles',
  'addResponses',
  'expectHead',
  'allowGaps',
  'exportReport',
  'exportCsv',
  'saveExcerpt',
  'compareReport',
  'verifyAgain',
  'openAsText',
];

export function registerCommands(services: Services, log: vscode.LogOutputChannel): vscode.Disposable[] {
  const commands: Record<string, (...parameters: never[]) => unknown> = {
    open: (clicked: unknown, selected: unknown) => openInInspector(services, urisOfArguments(clicked, selected)),
    openFiles: () => browseAndOpen(services, 'files'),
    openFolder: () => browseAndOpen(services, 'folder'),
    openSample: () => openSample(services),
    verifyResponse: (clicked: unknown, selected: unknown) => {
      const uris = urisOfArguments(clicked, selected);
      const isActiveEditor =
        !Array.isArray(selected) && uris[0]?.toString() === vscode.window.activeTextEditor?.document.uri.toString();
      return uris.length === 0 || isActiveEditor ? verifyActive(services) : verifyFiles(services, uris);
    },
    explainDenial: (clicked: unknown) => explainDenial(services, clicked),
    explainTerminalDenial: () => explainTerminalDenial(services),
    manageTrust: () => manageTrust(services),
    showLog: () => log.show(),
    openFromLens: (uri: vscode.Uri, row?: string) => openFromLens(services, uri, row),
    verifyFromLens: (uri: vscode.Uri, row?: string) => verifyFromLens(services, uri, row),
  };
  for (const action of ACTIONS) commands[action] = () => perform(services, action, services.timelines.active);

  return Object.entries(commands).map(([name, run]) =>
    vscode.commands.registerCommand(`receiptInspector.${name}`, (...parameters: never[]) => {
      log.debug(`Running ${name}.`);
      return reportingErrors(() => run(...parameters));
    }),
  );
}
