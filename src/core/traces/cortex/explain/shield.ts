import { markText, type Field } from '../../../text/marked';
import { cite } from '../../../text/visible';
import type { ScanFact } from '../exportFacts';
import type { ScanGap } from '../join/joined';
import { sentinelOf } from '../messages';

const SHOWN_CHARACTERS = 2000;

export function fieldsOf(values: Record<string, string | undefined>): Field[] {
  return Object.entries(values).flatMap(([name, text]) =>
    text ? { name, value: markText(text, SHOWN_CHARACTERS) } : [],
  );
}

export function scanFields({ id, decision, profile, riskClass, source, finding }: ScanFact): Field[] {
  return fieldsOf({
    Decision: decision,
    Profile: profile,
    'Risk class': riskClass,
    'Scanned text': source,
    Layer: finding?.layer,
    Rule: finding?.rule,
    Finding: finding?.message,
    Response: finding?.response,
    'Argument paths': finding?.paths.join('\n'),
    Scan: id,
  });
}

/** What a search finds a row by, beyond what the row shows. */
export function searchTermsOf(
  scans: readonly (ScanFact | undefined)[],
  audited?: { id: string; rule?: string },
  ids: readonly (string | undefined)[] = [],
): { rules: string[]; recordIds: string[] } {
  const rules = [audited?.rule, ...scans.flatMap((scan) => [scan?.finding?.rule, scan?.profile, scan?.riskClass])];
  const recordIds = [audited?.id, ...ids, ...scans.map((scan) => scan?.id)];
  return { rules: rules.filter((name) => name !== undefined), recordIds: recordIds.filter((id) => id !== undefined) };
}

/** Goes at the end of a clause, and is empty where the scan names no finding. */
export function underRule(scan: ScanFact | undefined): string {
  const { rule, response, message } = scan?.finding ?? {};
  const words = response ?? message;
  return (rule ? ` under rule ${cite(rule)}` : '') + (words ? ` (${cite(words, 200)})` : '');
}

export function ruleAdvice({ finding, profile, riskClass, direction }: ScanFact): string[] {
  const isUnclassified =
    direction === 'tool_call' && finding?.layer === 'boundary' && (riskClass ?? 'unknown') === 'unknown';
  const where = profile ? `profile ${cite(profile)}` : 'the Shield profile';
  return [
    ...(isUnclassified ? ['The tool has no risk class. Give it one where the host classifies its tools.'] : []),
    ...(finding?.paths.length
      ? ['The argument paths name the values that matched. Keep that text out of the call.']
      : []),
    `If this should pass, change ${finding?.rule ? `rule ${cite(finding.rule)} in ${where}` : where}.`,
  ];
}

const FAILURES = {
  tenant: {
    because: 'the run’s scope gives Shield no tenant',
    fix: 'Start the run with a scope that the host maps to a Shield tenant.',
  },
  'no-profile': {
    because: 'no safety profile is configured',
    fix: 'Name a tool-call profile, and check that it exists for this tenant and app. It is set apart from the content profile.',
  },
  'invalid-profile': {
    because: 'the safety profile is invalid',
    fix: 'Repair the profile’s broken rule, pattern or reference. The audit event shield.scan.failed has the detail.',
  },
  size: {
    because: 'the input is over the scan size limit',
    fix: 'Send smaller arguments, or raise Shield’s limit, which is 1 MiB by default.',
  },
  input: {
    because: 'the scan input is invalid',
    fix: 'Arguments must be one JSON value, nested at most 32 deep. The tool’s name must not be blank or hold invisible characters.',
  },
  other: {
    because: 'of a failure that the error does not name',
    fix: 'Check that Shield’s engine and store are up. The audit event shield.scan.failed has the full error.',
  },
};

/** Why a scan could not run, and what to fix. */
export function scanFailure(
  error: string | undefined,
  hasUnreadableArguments = false,
): { because: string; fix: string } {
  const sentinel = sentinelOf(error);
  const failure = FAILURES[sentinel ?? 'other'];
  return sentinel === 'input' && hasUnreadableArguments
    ? { ...failure, because: 'its arguments are not JSON' }
    : failure;
}

export const GAPS: Record<ScanGap, string> = {
  none: 'The scan list is complete, and holds no scan of this call.',
  'no-scans': 'No scans of this run are open.',
  incomplete: 'No scan of this call is open, but the scan pages are incomplete or do not cover its time.',
  filtered: 'No scan of this call is open, but the scan list looks filtered by direction or decision.',
  'no-tool-scans': 'The scan list holds no tool-call scan at all, so Shield may not be authorising this host’s calls.',
  unplaced: 'Scans of this run are open, but none can be tied to this call.',
};
