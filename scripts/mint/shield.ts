// What Shield's InfraAgent preset writes: quotes and findings.

export interface Finding {
  layer: string;
  source: string;
  severity: string;
  message: string;
  action: keyof typeof DECISIONS;
  score: number;
  details: object;
}

const DECISIONS = { block: 'block', escalate: 'require_approval', redact: 'redact' } as const;

export const REMOVED_INSTRUCTION = '[shield: removed suspected instruction]';

export const NO_RISK_CLASS: Finding = {
  layer: 'boundary',
  source: 'agent-actions',
  severity: 'critical',
  message: 'tool call crosses an action boundary',
  action: 'block',
  score: 1,
  details: { response: 'This tool call has no risk class, so it cannot run.', scope: 'action' },
};

const APPROVAL_RULES: Record<string, string> = {
  destroy_production: 'approve-destructive',
  secret_or_external: 'approve-secret-or-external',
};

/** Escapes the plain spelling of the tag only. Shield also catches look-alikes. */
export function quote(text: string, source = 'tool_result'): string {
  const body = text.replace(/<(?=\/?untrusted_content)/gi, '<\\');
  return `<untrusted_content source="${source}">\n${body}\n</untrusted_content>`;
}

/** The findings of one scan here all share an action, so the first decides. */
export const decisionOf = ([first]: Finding[]): string => (first ? DECISIONS[first.action] : 'allow');

export function toolCallFindings(riskClass: string): Finding[] {
  if (riskClass === 'unknown') return [NO_RISK_CLASS];
  const source = APPROVAL_RULES[riskClass];
  if (!source) return [];
  const action = 'escalate';
  return [
    { layer: 'reflex', source, severity: 'warning', message: 'reflex fired', action, score: 0, details: { action } },
  ];
}

/** The findings that would have left these markers in a text. The markers stand in for the original spans. */
export function findingsBehind(text: string): Finding[] {
  const redaction = (
    marker: RegExpMatchArray,
    layer: string,
    source: string,
    message: string,
    details: object,
  ): Finding => {
    const start = Buffer.byteLength(text.slice(0, marker.index));
    const spans = [[start, start + marker[0].length]];
    return {
      layer,
      source,
      severity: 'error',
      message,
      action: 'redact',
      score: 1,
      details: { count: 1, ...details, spans },
    };
  };
  return [
    ...Array.from(text.matchAll(/\[shield: removed suspected instruction\]/g), (marker) =>
      redaction(marker, 'instinct', 'prompt-injection', 'suspected prompt injection', { families: ['override'] }),
    ),
    ...Array.from(text.matchAll(/\[(EMAIL|PHONE|IBAN)_\d+\]/g), (marker) =>
      redaction(marker, 'awareness', 'pii', 'personal data detected', { detector: marker[1]?.toLowerCase() }),
    ),
  ];
}
