// How to see that a text may hold a signature, in any format. It has no imports, so the extension host can use it.

/** A member's name and colon, also where the JSON is itself inside a string and its quotes are escaped. */
export function memberPattern(names: string): string {
  return String.raw`"(?:${names})\\*"\s*:`;
}

const NAMES = String.raw`signatures?|signature_(?:b64|envelope|id|preview)|bundle_signature|sig|proof|proofValue`;
const NAME = new RegExp(memberPattern(NAMES));
const NAME_AND_VALUE = new RegExp(String.raw`${memberPattern(NAMES)}\s*\\*"[\w+/=:\\-]{64}`);
/** As a CSV cell or Python quotes it. Scripts name such members too, so this counts only with a signature's value. */
const REQUOTED = new RegExp(String.raw`(""|')(?:${NAMES})\1\s*:\s*\1[\w+/=:-]{64}`);

/** An escape can spell any name. Writers have no other use for those of letters, digits and the underscore. */
export function unescapeNames(text: string): string {
  return text.replace(/\\+u00(3\d|5f|[67][\da-f])/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
}

export function hasSignatureMember(text: string): boolean {
  return NAME.test(unescapeNames(text)) || REQUOTED.test(text);
}

/** For text that is not JSON. Prose and scripts about receipts name such members, but hold no signature. */
export function hasSignatureValue(text: string): boolean {
  return NAME_AND_VALUE.test(unescapeNames(text)) || REQUOTED.test(text);
}
