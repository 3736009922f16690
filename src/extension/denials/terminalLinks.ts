import type * as vscode from 'vscode';
import { DENIAL_CUE } from '../../core/traces/denialCue';
import type { Engine } from '../engineThread';

interface DenialLink extends vscode.TerminalLink {
  line: string;
}

/** The terminal asks only about the line under the pointer, so nothing else that it shows is read. */
export function denialLinks(
  engine: Engine,
  open: (text: string) => Promise<void>,
): vscode.TerminalLinkProvider<DenialLink> {
  return {
    async provideTerminalLinks({ line }) {
      if (!DENIAL_CUE.test(line) || !(await engine.call('holdsDenial', { text: line }))) return [];
      const startIndex = line.search(/\S/);
      return [{ startIndex, length: line.trimEnd().length - startIndex, tooltip: 'Explain Denial', line }];
    },
    handleTerminalLink: ({ line }) => open(line),
  };
}
