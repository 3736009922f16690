import * as vscode from 'vscode';
import { getOrAdd } from '../../core/collections';
import type { Engine } from '../engineThread';
import type { DenialsView } from './denialsView';
import { OutputSieve } from './outputSieve';

const SETTING = 'receiptInspector.collectDenials';
/** The engine is given this much at a time, so that the first denials of a flood show at once. */
const BATCH_CHARACTERS = 1024 * 1024;

interface AdapterMessage {
  event?: string;
  body?: { category?: string; output?: unknown };
}

/** Feeds the Denials view from debug sessions and followed logs, while the setting allows it. */
export class DenialCollector implements vscode.DebugAdapterTrackerFactory, vscode.Disposable {
  private isOn = isSettingOn();
  private readonly waiting: { session: vscode.DebugSession; text: string; time: number }[] = [];
  private isSending = false;
  /** Every overview repeats its arrivals, and two timelines can follow one log. */
  private readonly arrived = new Set<string>();
  private readonly registration: vscode.Disposable;

  constructor(
    private readonly engine: Engine,
    private readonly view: DenialsView,
  ) {
    this.registration = vscode.Disposable.from(
      vscode.debug.registerDebugAdapterTrackerFactory('*', this),
      engine.onOverview(({ session, overview }) => void this.hearLog(session, overview.arrivals ?? [])),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration(SETTING) && !(this.isOn = isSettingOn())) this.clear();
      }),
    );
  }

  createDebugAdapterTracker(session: vscode.DebugSession): vscode.DebugAdapterTracker {
    // Starts the engine, which takes about as long as a denial may take to show.
    this.enqueue(rootOf(session), '');
    // Standard output and standard error can interrupt each other's lines.
    const sieves = new Map<string | undefined, OutputSieve>();
    const newSieve = (): OutputSieve => new OutputSieve((text) => this.enqueue(rootOf(session), text));
    return {
      onDidSendMessage: ({ event, body }: AdapterMessage) => {
        if (this.isOn && event === 'output' && typeof body?.output === 'string' && body.category !== 'telemetry')
          getOrAdd(sieves, body.category, newSieve).write(body.output);
      },
      onWillStopSession: () => sieves.forEach((sieve) => sieve.end()),
    };
  }

  clear(): void {
    this.waiting.length = 0;
    this.view.clear();
    this.engine.tell('forgetDenials', null);
  }

  dispose(): void {
    this.isOn = false;
    this.waiting.length = 0;
    this.registration.dispose();
  }

  private enqueue(session: vscode.DebugSession, text: string): void {
    if (!this.isOn) return;
    const last = this.waiting.at(-1);
    if (last?.text && last.session === session && last.text.length < BATCH_CHARACTERS) last.text += text;
    else this.waiting.push({ session, text, time: Date.now() });
    if (!this.isSending) void this.send();
  }

  private async send(): Promise<void> {
    this.isSending = true;
    for (let batch; (batch = this.waiting.shift());) {
      const { session, text, time } = batch;
      // A crash of the engine is in the log, and is no reason to interrupt someone who is debugging.
      const news = await this.engine.call('hearOutput', { place: session.id, text }).catch(() => undefined);
      if (news && this.isOn) this.view.add(news, { name: session.name, time });
    }
    this.isSending = false;
  }

  private async hearLog(session: number, arrivals: string[]): Promise<void> {
    const rows = arrivals.filter((row) => !this.arrived.has(row));
    for (const row of rows) this.arrived.add(row);
    if (rows.length === 0 || !this.isOn) return;
    const news = await this.engine.call('hearLog', { session, rows }).catch(() => undefined);
    if (news && this.isOn) this.view.add(news, { time: Date.now() });
  }
}

function isSettingOn(): boolean {
  return vscode.workspace.getConfiguration().get(SETTING) !== false;
}

/** A debugger can start a session for each process, and one call can be printed by two of them. */
function rootOf(session: vscode.DebugSession): vscode.DebugSession {
  return session.parentSession ? rootOf(session.parentSession) : session;
}
