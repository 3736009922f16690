const MiB = 1024 * 1024;

export const LIMITS = {
  fileBytes: 4096 * MiB,
  /** Receipts in one body of evidence, as many facts of runs and disclosed fields, and files in one archive or folder. */
  items: 1_000_000,
  receiptBytes: 16 * MiB,
  receiptValues: 250_000,
  nesting: 200,
  /** JSON values held at once, at up to about 300 bytes each. V8 also takes quadratic time for an object of 2²³ members. */
  values: 8_000_000,
  /** Anything else that is read whole: a response, a run export, a key file, a pack's own members. */
  documentBytes: 256 * MiB,
  /** The own members of all the packs in one body of evidence. */
  containerBytes: 1024 * MiB,
  /**
   * Desktop VS Code gives all extensions and their threads one heap of 4 GB, and running out ends them all. So the
   * editor keeps this much for what is open, and a pool starts jobs together only while they may need this much.
   */
  keptHeapBytes: 1024 * MiB,
  workingHeapBytes: 1024 * MiB,
} as const;

/** Input that cannot be used at all. The message is written for the user. */
export class InputError extends Error {}

/** Every file is empty. A log that has just been created looks like this. */
export class EmptyInputError extends InputError {}

export function inMiB(bytes: number): string {
  return bytes < 1024 * MiB ? `${bytes / MiB} MiB` : `${bytes / 1024 / MiB} GiB`;
}
