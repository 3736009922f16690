export interface Question<Value> {
  /** What is asked about. An answer about an earlier subject is dropped. */
  subject: string;
  /** Changes when the same subject has to be asked about again. */
  version: string | number;
  ask(signal: AbortSignal): Promise<Value>;
}

export interface Answer<Value> {
  subject: string;
  value?: Value;
  error?: string;
}

/**
 * Keeps one request in flight. A new version waits for it instead of cancelling it, since progress can tick faster
 * than the engine answers, and nothing would ever be drawn.
 */
export class LatestAnswer<Value> {
  private wanted?: Question<Value>;
  private inFlight?: AbortController;

  constructor(private readonly onAnswer: (answer: Answer<Value>) => void) {}

  want(question: Question<Value> | undefined): void {
    const before = this.wanted;
    if (question?.subject === before?.subject && question?.version === before?.version) return;
    this.wanted = question;
    if (question?.subject !== before?.subject) {
      this.inFlight?.abort();
      this.inFlight = undefined;
    }
    if (question && !this.inFlight) void this.send(question);
  }

  private async send(question: Question<Value>): Promise<void> {
    const { signal } = (this.inFlight = new AbortController());
    const answer: Answer<Value> = { subject: question.subject };
    try {
      answer.value = await question.ask(signal);
    } catch (error) {
      answer.error = error instanceof Error ? error.message : String(error);
    }
    if (signal.aborted) return;
    this.inFlight = undefined;
    if (this.wanted && this.wanted.version !== question.version) void this.send(this.wanted);
    this.onAnswer(answer);
  }
}
