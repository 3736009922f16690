// Cortex's spans as OTLP JSON. The names follow Cortex's source; the OpenTelemetry SDK makes and encodes the spans.
import { ROOT_CONTEXT, trace, type Attributes, type Span as OtelSpan } from '@opentelemetry/api';
import { JsonTraceSerializer } from '@opentelemetry/otlp-transformer';
import { resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, type ReadableSpan } from '@opentelemetry/sdk-trace-base';
import { sha256 } from './encoding';

/** Times are epoch milliseconds. */
interface Timed {
  start: number;
  end: number;
}

export type TracedWork = Timed &
  ({ tool: string; callId?: string; outcome?: string } | { source: string; status: string });

/** One stretch of a run. A run that pauses and resumes has several. */
export interface TracedRun {
  id: string;
  agent?: string;
  /** Without a state the run is still going, and its own span has not been exported. */
  state?: string;
  stopReason?: string;
  steps: TracedWork[][];
}

/** One export request to a line, of `batch` spans at most, as a collector's file exporter writes them. */
export function exportSpans(runs: TracedRun[], batch = 512): string {
  const ended: ReadableSpan[] = [];
  let ids = 0;
  const newId = (bytes: number) => sha256(`${runs[0]?.id} ${ids++}`).toString('hex', 0, bytes);
  const tracer = new BasicTracerProvider({
    resource: resourceFromAttributes({ 'service.name': 'agent-host' }),
    idGenerator: { generateTraceId: () => newId(16), generateSpanId: () => newId(8) },
    spanProcessors: [
      { onStart() {}, onEnd: (span) => void ended.push(span), forceFlush: async () => {}, shutdown: async () => {} },
    ],
  }).getTracer('github.com/xraph/cortex');
  const begin = (name: string, startTime: number | undefined, attributes: Attributes, parent?: OtelSpan) =>
    tracer.startSpan(name, { startTime, attributes }, parent ? trace.setSpan(ROOT_CONTEXT, parent) : ROOT_CONTEXT);

  for (const { id, agent, state, stopReason, steps } of runs) {
    const [start, end] = [steps[0]?.[0]?.start, steps.at(-1)?.at(-1)?.end];
    const request = begin('POST /v1/agents/:name/run', start, { 'http.request.method': 'POST' });
    const identity = { 'gen_ai.operation.name': 'invoke_agent', 'cortex.run.id': id, 'gen_ai.agent.id': agent };
    const run = begin('run agent', start, identity, request);
    for (const works of steps) {
      const step = begin('run agent step', works[0]?.start, {}, run);
      for (const work of works) {
        begin('tool' in work ? 'call tool' : 'check publication', work.start, attributesOf(work), step).end(work.end);
      }
      step.end(works.at(-1)?.end);
    }
    if (!state) continue;
    run.setAttributes({ 'cortex.run.state': state, 'cortex.run.stop_reason': stopReason }).end(end);
    request.end(end);
  }
  return Array.from({ length: Math.ceil(ended.length / batch) }, (_, index) => {
    const bytes = JsonTraceSerializer.serializeRequest(ended.slice(index * batch, (index + 1) * batch));
    return `${new TextDecoder().decode(bytes)}\n`;
  }).join('');
}

function attributesOf(work: TracedWork): Attributes {
  if (!('tool' in work)) return { 'cortex.publication.source': work.source, 'cortex.publication.status': work.status };
  return {
    'gen_ai.operation.name': 'execute_tool',
    'gen_ai.tool.name': work.tool,
    'gen_ai.tool.call.id': work.callId,
    'cortex.tool.outcome': work.outcome,
  };
}
