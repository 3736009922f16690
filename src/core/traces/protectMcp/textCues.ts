/** Each text in which protect-mcp tells of a stopped call holds one of these, however it was escaped. */
export const TEXT_CUES = [
  '[PROTECT_MCP] Denied',
  '[ScopeBlind] ',
  'protect-mcp denied: ',
  'is blocked by policy',
  'rate limit exceeded (',
  'denied by Cedar policy',
  'denied by external policy engine',
  'requires tier ',
  'denied: unidentified agent',
  'REQUIRES_APPROVAL:',
  '"deny"',
  '"deny\\',
  '"require_approval',
];
