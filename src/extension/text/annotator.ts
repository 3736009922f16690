import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';
import { hasSignatureMember } from '../../core/text/signatureMembers';
import { visible } from '../../core/text/visible';
import type { Annotations } from '../../protocol';
import type { Engine } from '../engineThread';
import { signalOf } from '../feedback';
import { inert, inertMarkdown } from '../inert';
import { documentName, pathOfDocument } from '../editorInputs';
import { rangeOf } from './range';

const DOCUMENTS = ['json', 'jsonl', 'jsonc'].flatMap((language) =>
  ['file', 'untitled'].map((scheme) => ({ language, scheme })),
);
const MAX_CHARACTERS = 8 * 1024 * 1024;
/** Handing the workbench more would stall the extension host. The timeline has no such limits. */
const MAX_LENSES = 500;
const MAX_PROBLEMS = 1000;
const TYPING_PAUSE = 300;

const SEVERITIES = {
  fail: vscode.DiagnosticSeverity.Error,
  unchecked: vscode.DiagnosticSeverity.Warning,
  missing: vscode.DiagnosticSeverity.Warning,
  note: vscode.DiagnosticSeverity.Information,
  pass: vscode.DiagnosticSeverity.Hint,
};

/** Lenses, squiggles and hovers for receipts that are open as text. */
export class Annotator implements vscode.CodeLensProvider, vscode.HoverProvider, vscode.Disposable {
  private readonly checks = new Map<
    vscode.TextDocument,
    { controller: AbortController; annotations: Promise<Annotations | undefined> }
  >();
  /** Only these get a button in the editor's title. */
  private readonly receiptFiles = new Set<string>();
  private readonly diagnostics = vscode.languages.createDiagnosticCollection('receiptInspector');
  private readonly lensChanges = new vscode.EventEmitter<void>();
  private readonly registration: vscode.Disposable;

  readonly onDidChangeCodeLenses = this.lensChanges.event;

  constructor(private readonly engine: Engine) {
    const { languages, workspace } = vscode;
    this.registration = vscode.Disposable.from(
      this.diagnostics,
      this.lensChanges,
      languages.registerCodeLensProvider(DOCUMENTS, this),
      languages.registerHoverProvider(DOCUMENTS, this),
      workspace.onDidOpenTextDocument((document) => this.check(document)),
      workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length > 0) this.check(document, TYPING_PAUSE);
      }),
      workspace.onDidCloseTextDocument((document) => this.forget(document)),
      engine.onTrustChanged(() => {
        this.checkAll();
        this.lensChanges.fire();
      }),
    );
    this.checkAll();
  }

  async provideCodeLenses(document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    const lenses = (await this.annotationsOf(document))?.lenses ?? [];
    return lenses.slice(0, MAX_LENSES).flatMap(({ range, title, row, hasDigest }) => {
      const lens = (title: string, command: string): vscode.CodeLens =>
        new vscode.CodeLens(rangeOf(range), { title, command, arguments: [document.uri, row] });
      const verdict = lens(inert(title), 'receiptInspector.openFromLens');
      return hasDigest ? [verdict, lens('Verify Against Response…', 'receiptInspector.verifyFromLens')] : [verdict];
    });
  }

  async provideHover(
    document: vscode.TextDocument,
    position: vscode.Position,
    token: vscode.CancellationToken,
  ): Promise<vscode.Hover | undefined> {
    const { formats } = (await this.annotationsOf(document)) ?? {};
    if (!formats) return undefined;
    const request = { text: document.getText(), offset: document.offsetAt(position), formats };
    const member = await this.engine.call('explainMember', request, { signal: signalOf(token) }).catch(() => undefined);
    if (!member) return undefined;
    const markdown = `**${inertMarkdown(member.title)}**\n\n${inertMarkdown(member.text)}`;
    return new vscode.Hover(new vscode.MarkdownString(markdown));
  }

  dispose(): void {
    for (const document of this.checks.keys()) this.forget(document);
    this.registration.dispose();
  }

  /** Follows a check that an edit replaces to the one that replaced it. */
  private async annotationsOf(document: vscode.TextDocument): Promise<Annotations | undefined> {
    const check = this.checks.get(document);
    const annotations = await check?.annotations;
    return check === this.checks.get(document) ? annotations : this.annotationsOf(document);
  }

  private checkAll(): void {
    for (const document of vscode.workspace.textDocuments) this.check(document);
  }

  private check(document: vscode.TextDocument, pause = 0): void {
    if (!vscode.languages.match(DOCUMENTS, document)) return;
    this.checks.get(document)?.controller.abort();
    const controller = new AbortController();
    const { signal } = controller;
    const annotations = delay(pause, undefined, { signal })
      .then(() => this.annotate(document, signal))
      .catch(() => undefined)
      .then((result) => {
        if (!signal.aborted) this.publish(document, result);
        return result;
      });
    this.checks.set(document, { controller, annotations });
  }

  private async annotate(document: vscode.TextDocument, signal: AbortSignal): Promise<Annotations | undefined> {
    if (document.offsetAt(new vscode.Position(document.lineCount, 0)) > MAX_CHARACTERS) return undefined;
    const text = document.getText();
    // Cheap enough for every JSON file that is opened. The engine's classifier decides for the rest.
    if (!hasSignatureMember(text)) return undefined;
    const path = pathOfDocument(document);
    return this.engine.call('annotate', { name: documentName(document), text, path }, { signal });
  }

  private forget(document: vscode.TextDocument): void {
    this.checks.get(document)?.controller.abort();
    if (this.checks.delete(document)) this.publish(document, undefined);
  }

  private publish({ uri }: vscode.TextDocument, annotations: Annotations | undefined): void {
    const wasReceipts = this.receiptFiles.has(uri.fsPath);
    if (!annotations && !wasReceipts) return;
    this.diagnostics.set(uri, annotations && diagnosticsOf(annotations));
    if (annotations && wasReceipts) return;
    if (annotations) this.receiptFiles.add(uri.fsPath);
    else this.receiptFiles.delete(uri.fsPath);
    void vscode.commands.executeCommand('setContext', 'receiptInspector.receiptFiles', [...this.receiptFiles]);
  }
}

/** The worst come first, so that the limit never hides a failure behind notes. */
function diagnosticsOf({ problems }: Annotations): vscode.Diagnostic[] {
  return problems
    .toSorted((a, b) => SEVERITIES[a.state] - SEVERITIES[b.state])
    .slice(0, MAX_PROBLEMS)
    .map(({ range, state, code, message }) => {
      const diagnostic = new vscode.Diagnostic(rangeOf(range), visible(message), SEVERITIES[state]);
      return Object.assign(diagnostic, { code, source: 'Receipt Inspector' });
    });
}
