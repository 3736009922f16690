import { Worker } from 'node:worker_threads';
import * as vscode from 'vscode';
import { Peer } from '../peer';
import type { EngineApi, EngineEvents, EngineSetup, Overview } from '../protocol';

type EnginePeer = Peer<EngineApi, EngineEvents>;

/** The thread that reads, checks and stores everything. It starts on first use, and again on the first after a crash. */
export class Engine implements vscode.Disposable {
  private running?: { worker: Worker; peer: EnginePeer };
  private readonly overviews = new vscode.EventEmitter<{ session: number; overview: Overview }>();
  private readonly trustChanges = new vscode.EventEmitter<void>();
  private readonly decidedCalls = new vscode.EventEmitter<{ fileNames: string[] }>();
  private readonly crashes = new vscode.EventEmitter<void>();

  readonly onOverview = this.overviews.event;
  readonly onTrustChanged = this.trustChanges.event;
  readonly onDecidedCallsChanged = this.decidedCalls.event;
  /** Every session is lost. */
  readonly onCrash = this.crashes.event;

  constructor(
    private readonly script: string,
    private readonly setup: EngineSetup,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  readonly call: EnginePeer['call'] = (method, request, options) =>
    (this.running ??= this.start()).peer.call(method, request, options);

  /** Says nothing to an engine that is not running. */
  readonly tell: EnginePeer['tell'] = (method, request) => this.running?.peer.tell(method, request);

  dispose(): void {
    const { running } = this;
    this.running = undefined;
    running?.peer.close(new vscode.CancellationError());
    void running?.worker.terminate();
  }

  private start(): { worker: Worker; peer: EnginePeer } {
    this.log.info('Starting the verifier.');
    const worker = new Worker(this.script, { workerData: this.setup });
    const peer = new Peer<EngineApi, EngineEvents>((message) => worker.postMessage(message), {
      overview: (event) => this.overviews.fire(event),
      trustChanged: () => this.trustChanges.fire(),
      decidedCallsChanged: (event) => this.decidedCalls.fire(event),
      log: ({ line }) => this.log.info(line),
    });
    worker.on('message', (message) => peer.receive(message));
    // An error's message can quote the evidence, so only its kind is logged.
    worker.on('error', (error?: NodeJS.ErrnoException) =>
      this.log.error(`The verifier failed: ${error?.code ?? error?.name}.`),
    );
    worker.on('exit', (code) => {
      if (this.running?.worker !== worker) return;
      this.running = undefined;
      this.log.error(`The verifier stopped with exit code ${code}.`);
      peer.close(new Error('The verifier stopped unexpectedly. Try again.'));
      this.crashes.fire();
    });
    return { worker, peer };
  }
}
