import * as vscode from 'vscode';
import type { CallOptions } from '../peer';
import { inert } from './inert';

export function inform<Choice extends string>(message: string, ...choices: Choice[]): Thenable<Choice | undefined> {
  return vscode.window.showInformationMessage(inert(message), ...choices);
}

/** Runs something that the user asked for, and tells them if it fails. */
export async function reportingErrors(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (error instanceof vscode.CancellationError) return;
    void vscode.window.showErrorMessage(inert(error instanceof Error ? error.message : String(error)));
  }
}

export function signalOf(token: vscode.CancellationToken): AbortSignal {
  const controller = new AbortController();
  const abort = (): void => controller.abort(new vscode.CancellationError());
  if (token.isCancellationRequested) abort();
  else token.onCancellationRequested(abort);
  return controller.signal;
}

const QUIET_MILLISECONDS = 300;

/** Work that lasts long enough to notice gets a progress bar with Cancel, which rejects with `CancellationError`. */
export async function withProgress<Result>(
  title: string,
  work: (options: Required<CallOptions>) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  let bar: vscode.Progress<{ increment: number }> | undefined;
  let shown = 0;
  const result = work({
    signal: controller.signal,
    onProgress: (fraction) => {
      if (!bar || fraction <= shown) return;
      bar.report({ increment: (fraction - shown) * 100 });
      shown = fraction;
    },
  });
  const timer = setTimeout(() => {
    const options = { title: inert(title), location: vscode.ProgressLocation.Notification, cancellable: true };
    void vscode.window.withProgress(options, (progress, token) => {
      bar = progress;
      token.onCancellationRequested(() => controller.abort(new vscode.CancellationError()));
      return result.catch(() => undefined);
    });
  }, QUIET_MILLISECONDS);
  try {
    return await result;
  } finally {
    clearTimeout(timer);
  }
}
