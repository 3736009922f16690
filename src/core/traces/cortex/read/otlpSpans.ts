import { findPath, itemsOf, membersOf, SpelledNumber, textOf, type Json, type JsonObject } from '../../../json/value';
import type { CortexFact } from '../exportFacts';
import type { SpanLink } from '../spanFacts';

/** A member name, or the same inside JSON text. A span of the host's can carry a receipt in an attribute. */
const SIGNATURE_NAME = /(?:^|")(?:sig|signatures?|signature_\w+|proof)(?:$|\\*")/;
const STOPPING_CHECKS = ['blocked', 'limit', 'unavailable'];

/** One export request in OTLP's JSON encoding. A collector's file has one to a line, some with no span of Cortex's. */
export function readSpans(body: JsonObject): CortexFact[] | undefined {
  if (!Array.isArray(body.resourceSpans)) return undefined;
  if (findPath(body, (leaf) => typeof leaf === 'string' && SIGNATURE_NAME.test(leaf))) return undefined;
  return body.resourceSpans
    .flatMap((resource) => itemsOf(membersOf(resource).scopeSpans))
    .flatMap((scope) => itemsOf(membersOf(scope).spans))
    .flatMap((span) => readSpan(membersOf(span)) ?? []);
}

/** Other programs use the `gen_ai` attributes too, so a span is Cortex's by its own attributes or its name. */
function readSpan(record: JsonObject): CortexFact | undefined {
  const attributes = new Map(
    itemsOf(record.attributes)
      .map(membersOf)
      .map(({ key, value }) => [key, textOf(membersOf(value).stringValue)]),
  );
  const link = linkOf(record);
  const [started, ended] = [millisecondsOf(record.startTimeUnixNano), millisecondsOf(record.endTimeUnixNano)];

  const outcome = attributes.get('cortex.tool.outcome');
  if (outcome || (record.name === 'call tool' && attributes.get('gen_ai.operation.name') === 'execute_tool')) {
    if (!link) return { kind: 'unread', where: 'span' };
    const [tool = '', callId] = [attributes.get('gen_ai.tool.name'), attributes.get('gen_ai.tool.call.id')];
    return { kind: 'tool-span', ...link, tool, callId, outcome, started, ended };
  }
  if (!link) return undefined;
  const run = attributes.get('cortex.run.id');
  if (run) {
    const [state, stopReason] = [attributes.get('cortex.run.state'), attributes.get('cortex.run.stop_reason')];
    return { kind: 'run-span', ...link, run, agent: attributes.get('gen_ai.agent.id'), state, stopReason, ended };
  }
  const status = attributes.get('cortex.publication.status');
  if (status && STOPPING_CHECKS.includes(status)) {
    return { kind: 'check-span', ...link, status, source: attributes.get('cortex.publication.source'), ended };
  }
  return record.name === 'run agent step' ? { kind: 'step-span', ...link } : undefined;
}

/** A span's id is unique only within its trace. */
function linkOf({ traceId, spanId, parentSpanId }: JsonObject): SpanLink | undefined {
  const inTrace = (id: Json | undefined) => textOf(id) && `${textOf(traceId) ?? ''}/${textOf(id)}`.toLowerCase();
  const span = inTrace(spanId);
  return span === undefined ? undefined : { span, parent: inTrace(parentSpanId) };
}

/** Nanoseconds since the epoch have more digits than a double holds. Zero means that the time was never set. */
function millisecondsOf(value: Json | undefined): number | undefined {
  const digits =
    value instanceof SpelledNumber ? value.text : typeof value === 'number' ? String(value) : textOf(value);
  return digits && /^[1-9]\d{3,19}$/.test(digits) ? Number(digits.slice(0, -3)) / 1000 : undefined;
}
