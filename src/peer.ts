type Message =
  | { kind: 'call'; id: number; method: string; request: unknown }
  | { kind: 'cancel'; id: number }
  | { kind: 'progress'; id: number; fraction: number }
  | { kind: 'reply'; id: number; reply: unknown }
  | { kind: 'error'; id: number; message: string };

type RequestOf<Method> = Method extends (request: infer Request) => unknown ? Request : never;
type ReplyOf<Method> = Method extends (request: never) => infer Reply ? Reply : never;

export interface CallOptions {
  signal?: AbortSignal;
  onProgress?: (fraction: number) => void;
}

export type Handlers<Api> = {
  [Name in keyof Api]: (
    request: RequestOf<Api[Name]>,
    options: Required<CallOptions>,
  ) => ReplyOf<Api[Name]> | PromiseLike<ReplyOf<Api[Name]>>;
};

interface Waiting extends CallOptions {
  resolve(reply: unknown): void;
  reject(error: unknown): void;
}

/** One end of a channel on which both sides call each other. Every call settles: by reply, error or cancellation. */
export class Peer<Remote, Local> {
  private lastId = 0;
  private closedBy?: Error;
  private readonly waiting = new Map<number, Waiting>();
  private readonly serving = new Map<number, AbortController>();

  constructor(
    private readonly send: (message: unknown) => void,
    private readonly handlers: Handlers<Local>,
  ) {}

  call<Name extends keyof Remote & string>(
    method: Name,
    request: RequestOf<Remote[Name]>,
    options: CallOptions = {},
  ): Promise<ReplyOf<Remote[Name]>> {
    const id = ++this.lastId;
    const { signal } = options;
    const cancel = (): void => {
      this.post({ kind: 'cancel', id });
      this.waiting.get(id)?.reject(signal?.reason);
    };
    return new Promise<ReplyOf<Remote[Name]>>((resolve, reject) => {
      if (this.closedBy) throw this.closedBy;
      signal?.throwIfAborted();
      signal?.addEventListener('abort', cancel);
      this.waiting.set(id, { ...options, resolve, reject });
      this.post({ kind: 'call', id, method, request });
    }).finally(() => {
      this.waiting.delete(id);
      signal?.removeEventListener('abort', cancel);
    });
  }

  /** A call whose outcome does not matter to the caller. */
  tell<Name extends keyof Remote & string>(method: Name, request: RequestOf<Remote[Name]>): void {
    this.call(method, request).catch(() => undefined);
  }

  receive(data: unknown): void {
    const message = data as Message;
    const waiting = this.waiting.get(message.id);
    if (message.kind === 'call') void this.serve(message.id, message.method, message.request);
    else if (message.kind === 'cancel') this.serving.get(message.id)?.abort();
    else if (message.kind === 'progress') waiting?.onProgress?.(message.fraction);
    else if (message.kind === 'reply') waiting?.resolve(message.reply);
    else if (message.kind === 'error') waiting?.reject(new Error(message.message));
  }

  close(reason: Error): void {
    this.closedBy = reason;
    for (const waiting of this.waiting.values()) waiting.reject(reason);
    for (const controller of this.serving.values()) controller.abort();
  }

  private async serve(id: number, method: string, request: unknown): Promise<void> {
    const controller = new AbortController();
    this.serving.set(id, controller);
    try {
      if (!Object.hasOwn(this.handlers, method)) throw new Error('Unknown request.');
      const reply = await this.handlers[method as keyof Local](request as never, {
        signal: controller.signal,
        onProgress: (fraction) => this.post({ kind: 'progress', id, fraction }),
      });
      this.post({ kind: 'reply', id, reply });
    } catch (error) {
      this.post({ kind: 'error', id, message: error instanceof Error ? error.message : String(error) });
    } finally {
      if (this.serving.get(id) === controller) this.serving.delete(id);
    }
  }

  private post(message: Message): void {
    if (!this.closedBy) this.send(message);
  }
}
