export const CALL = 'action == Action::"MCP::Tool::call"';
export const PERMIT_ALL = 'permit (principal, action, resource);';
export const forbid = (tool, condition = 'true') =>
  `forbid (principal, ${CALL}, resource == Tool::"${tool}")\nwhen { ${condition} };`;
export const deniedBy = (...numbers) => ({
  decision: 'deny',
  reason: `cedar_deny: ${JSON.stringify({ reason: numbers.map((number) => `policy${number}`), errors: [] })}`,
});
