import { joinRuns } from '../../../../src/core/traces/cortex/activities';
import { readCortex } from '../../../../src/core/traces/cortex/read/readExport';
import { readPrinted } from '../../../../src/core/traces/cortex/read/pasted';
import { readStream } from '../../../../src/core/traces/cortex/read/stream';
import { parseJson } from '../../../../src/core/json/parse';
import { plainText } from '../../../../src/core/text/marked';
import { sampleText } from '../../../support/samples';

export const SAMPLE_FILES = [
  'run-detail.json',
  'run-detail-paused.json',
  'run.json',
  'checkpoints-pending.json',
  'checkpoint-resolved.json',
  'stream-1.sse',
  'stream-2.sse',
  'stream-3.sse',
  'scans.json',
  'audit.jsonl',
];

/** The facts of a sample, given by name, of a stream's text, or of a JSON value. */
export function factsOf(input) {
  if (typeof input !== 'string') return readCortex(input) ?? [];
  const text = input.includes('\n') ? input : sampleText('shield', input);
  if (text.startsWith('event:')) return readStream(text).map(({ fact }) => fact);
  const records = input.endsWith('.jsonl') ? text.trim().split('\n') : [text];
  return records.flatMap((record) => readCortex(parseJson(record).value));
}

export const joinFacts = (facts) => joinRuns(facts.map((fact) => ({ fact, origin: 0 })));
export const open = (...inputs) =>
  joinRuns(inputs.flatMap((origin) => factsOf(origin).map((fact) => ({ fact, origin }))));
export const callsOf = (...inputs) => open(...inputs).filter(({ kind }) => kind === 'call');
export const paste = (text) => joinFacts(readPrinted(text).map(({ fact }) => fact));
export const summary = ({ outcome, basis }) => `${outcome} ${basis}`;

export function stageOf(activity, title) {
  const stage = activity.explain().stages.find((candidate) => candidate.title === title);
  return {
    ...stage,
    facts: Object.fromEntries((stage?.facts ?? []).map(({ name, value }) => [name, plainText(value)])),
  };
}

export function sentencesOf(activity) {
  const { answer, stages, advice } = activity.explain();
  return [answer, activity.reason ?? '', activity.flag ?? '', ...advice, ...stages.flatMap((s) => [s.title, s.text])];
}

export const at = (milliseconds) => new Date(Date.UTC(2026, 0, 1) + milliseconds).toISOString();
export const quote = (body, source = 'tool_result') =>
  `<untrusted_content source="${source}">\n${body}\n</untrusted_content>`;
export const payload = (error) => quote(JSON.stringify({ error }));

export const row = (start, result, members) => ({
  id: `tcall_${start}`,
  run_id: 'arun_1',
  step_id: 'astp_0',
  tool_name: 'deploy',
  arguments: '{}',
  result,
  started_at: at(start),
  completed_at: at(start + 9),
  ...members,
});

export const detail = (rows, run, suspension) => ({
  run: { id: 'arun_1', state: 'running', step_count: 1, ...run },
  steps: [{ id: 'astp_0', index: 0, started_at: at(0) }],
  tool_calls: { astp_0: rows },
  suspension,
});

const scan = (time, direction, decision, metadata, findings) => ({
  id: `scan_${time}`,
  created_at: at(time),
  direction,
  decision,
  blocked: decision === 'block',
  findings: findings ?? null,
  metadata: { run_id: 'arun_1', ...metadata },
});
export const toolScan = (time, decision, findings, tool = 'deploy') =>
  scan(time, 'tool_call', decision, { tool, risk_class: 'change' }, findings);
export const textScan = (time, source, decision = 'allow', findings) =>
  scan(time, 'input', decision, { source }, findings);

export const page = (items, members) => ({
  items: items.toReversed(),
  total: items.length,
  offset: 0,
  has_more: false,
  refreshed_at: at(1e9),
  ...members,
});

export const checkpoint = (members) => ({
  id: 'acp_1',
  run_id: 'arun_1',
  state: 'pending',
  step_index: 0,
  reason: 'tool call requires approval: deploy (shield: reflex fired)',
  ...members,
});

export const audit = (action, id, metadata) => ({
  action,
  resource: 'r',
  category: 'c',
  resource_id: id,
  metadata,
  outcome: 'success',
  severity: 'info',
});

export const stream = (...frames) =>
  [['run_started', { run_id: 'arun_1' }], ['step', { step_id: 'astp_0', index: 0 }], ...frames]
    .map(([event, data]) => `event: ${event}\ndata: ${JSON.stringify(data)}\n\n`)
    .join('');
