/** Every receipt format has a member that starts so. Few other files do, and the engine dismisses those. */
const MARKER = /"(?:signature|receipts"|bundle_)/;

/** A test that is cheap enough for every JSON file that the user opens. */
export function mayHoldReceipts(text: string): boolean {
  return MARKER.test(text);
}
