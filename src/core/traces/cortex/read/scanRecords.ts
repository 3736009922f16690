import { itemsOf, membersOf, textOf, textsOf, type Json, type JsonObject } from '../../../json/value';
import type { CortexFact, ShieldFinding, ScanPageFact, ScanFact } from '../exportFacts';
import { columnMembers, columnValue, isTrue, countOf, prefixedId, timeOf } from './columns';

/** Reads the dashboard's shape and Go's alike: they differ only in members that explain nothing. */
export function readScan(record: JsonObject): ScanFact | undefined {
  const id = prefixedId(record.id, 'scan');
  const direction = textOf(record.direction);
  const stated = textOf(record.decision);
  if (!id || !direction || !stated || !('findings' in record || 'blocked' in record)) return undefined;
  const decision = isTrue(record.blocked) ? 'block' : stated;
  const metadata = columnMembers(record.metadata);
  return {
    kind: 'scan',
    id,
    run: textOf(metadata.run_id),
    agent: textOf(metadata.agent_id),
    time: timeOf(record.created_at),
    direction,
    decision,
    source: textOf(metadata.source),
    tool: textOf(metadata.tool),
    riskClass: textOf(metadata.risk_class),
    profile: textOf(record.profile_used),
    finding: decision === 'allow' ? undefined : findDeciding(columnValue(record.findings), direction, decision),
  };
}

/** Shield's reason is the first finding whose action maps to the final decision. */
function findDeciding(findings: Json | undefined, direction: string, decision: string): ShieldFinding | undefined {
  const finding = itemsOf(findings)
    .map(membersOf)
    .find(({ action }) => decisionFor(textOf(action), direction) === decision);
  if (!finding) return undefined;
  const details = membersOf(finding.details);
  return {
    layer: textOf(finding.layer),
    rule: textOf(finding.source),
    message: textOf(finding.message),
    response: textOf(details.response),
    paths: textsOf(details.paths),
  };
}

function decisionFor(action: string | undefined, direction: string): string | undefined {
  if (action === undefined) return undefined;
  if (['log', 'info'].includes(action)) return 'allow';
  const rewrites = ['redact', 'vault', 'quote', 'rewrite'].includes(action);
  if (!rewrites && !['flag', 'alert', 'warn', 'escalate'].includes(action)) return 'block';
  return direction === 'tool_call' ? 'require_approval' : rewrites ? 'redact' : 'flag';
}

/** A page with an item that could not be read vouches for nothing. */
export function readPage(body: JsonObject, items: CortexFact[]): ScanPageFact | undefined {
  const ids = items.flatMap((item) => (item.kind === 'scan' ? item.id : []));
  const total = countOf(body.total);
  const offset = countOf(body.offset);
  if (total === undefined || offset === undefined || ids.length !== itemsOf(body.items).length) return undefined;
  const contradictsItself = offset + ids.length > total || (body.has_more === true && offset + ids.length === total);
  if (contradictsItself && ids.length > 0) return undefined;
  return { kind: 'page', total, offset, refreshed: timeOf(body.refreshed_at), ids };
}
