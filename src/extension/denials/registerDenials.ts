import * as vscode from 'vscode';
import { reportingErrors } from '../feedback';
import type { Services } from '../services';
import { DenialCollector } from './denialCollector';
import { DenialsView } from './denialsView';
import { openListed, openPrinted } from './openDenial';
import { denialLinks } from './terminalLinks';
import { explainVariable, verifyVariable, type VariableContext } from './variableCommands';

/** Everything that meets a developer in the debugger and the terminal. */
export function registerDenials(services: Services): vscode.Disposable[] {
  const view = new DenialsView();
  const collector = new DenialCollector(services.engine, view);
  const commands: Record<string, (...parameters: never[]) => unknown> = {
    openDenial(id: string) {
      const denial = view.find(id);
      return denial && openListed(services, denial);
    },
    async showLatestDenial() {
      const { latest } = view;
      if (!latest) return;
      // A hidden view is not redrawn, and cannot select a row until it has been.
      await vscode.commands.executeCommand('receiptInspector.denials.focus', { preserveFocus: true });
      await openListed(services, latest);
      await view.reveal(latest);
    },
    clearDenials: () => collector.clear(),
    explainVariable: (context: VariableContext) => explainVariable(services, context),
    verifyVariable: (context: VariableContext) => verifyVariable(services, context),
  };
  const links = denialLinks(services.engine, (text) => reportingErrors(() => openPrinted(services, text)));
  return [
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`receiptInspector.${name}`, (...parameters: never[]) =>
        reportingErrors(() => run(...parameters)),
      ),
    ),
    vscode.window.registerTerminalLinkProvider(links),
    collector,
    view,
  ];
}
