export interface Progress {
  label: string;
  done: number;
  /** Zero while unknown. */
  total: number;
}

export interface Watching {
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
  /** The rest of the work needs no threads, and is what needs the most memory. */
  onPoolIdle?(): void;
}
