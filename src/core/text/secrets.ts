/** Whoever reads the nonce in a gateway's request for approval can grant that approval, and so can the agent. */
const APPROVAL_NONCE = /(approval[ _-]?nonce[\\"']{0,9}[:=][ \\"']{0,9})[\w-]+/gi;

export function withoutSecrets(text: string): string {
  return text.replace(APPROVAL_NONCE, '$1(withheld)');
}
