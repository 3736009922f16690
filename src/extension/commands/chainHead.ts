/** The hash in what the user typed, in the spelling that chains use. */
export function parseChainHead(text: string): string | undefined {
  return /^(?:sha256:)?([0-9a-f]{64})$/.exec(text.trim().toLowerCase())?.[1];
}
