export interface Progress {
  label: string;
  done: number;
  /** Zero while unknown. */
  total: number;
}

export interface Watching {
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}
