// Advice that asks for another export, with the request or query that fetches it.
import type { Snippet } from '../../../model/calls';
import type { OpenExports } from '../join/openExports';

/** An export that would tell more. `because` is a whole sentence. */
export interface ExportWish {
  wants: 'detail' | 'scans' | 'checkpoint' | 'audit' | 'spans' | 'stream';
  because?: string;
  checkpoint?: string;
}

export type AdviceLine = string | ExportWish;

interface Asking {
  sentence: string;
  snippets?: Snippet[];
}

/** Leaves out every wish for an export that is open. */
export function finishAdvice(
  lines: readonly AdviceLine[],
  open: OpenExports,
): { advice: string[]; snippets: Snippet[] } {
  const askings = lines.flatMap((line): Asking[] => {
    if (typeof line === 'string') return [{ sentence: line }];
    const asking = ASK[line.wants](open, line);
    return asking ? [{ ...asking, sentence: [asking.sentence, line.because].filter(Boolean).join(' ') }] : [];
  });
  return {
    advice: askings.map(({ sentence }) => sentence),
    snippets: askings.flatMap(({ snippets = [] }) => snippets),
  };
}

/** The id goes into a shell command, so anything but a plain id is left for the user to fill in. */
function plainId(id: string | undefined, placeholder: string): string {
  return id !== undefined && /^[a-z]+_[0-9a-z]{1,64}$/.test(id) ? id : placeholder;
}

function request(contributor: 'cortex' | 'shield', intent: string, payload: object): Snippet {
  const body = { envelope: 'v1', kind: 'query', contributor, intent, intentVersion: 1, payload };
  return { title: `${intent}: POST this to /api/dashboard/v1`, text: JSON.stringify(body) };
}

function query(table: string, condition: string): Snippet {
  const text = `sqlite3 -json DB "select * from ${table} where ${condition}" > ${table}.json`;
  return { title: `Or read ${table} from the SQLite database, DB`, text };
}

const SCAN_SENTENCES: Record<Exclude<OpenExports['scans'], 'open'>, string> = {
  absent: 'Add Shield’s scans.list: every page, with no filter.',
  'other-runs': 'None of the open scans is known to be of this run. Add every page of a fresh scans.list.',
  rows: 'Single scans cannot show that none is missing. Add Shield’s scans.list: every page, with no filter.',
  incomplete: 'The open scan pages do not cover the whole run. Add the rest of scans.list.',
  filtered: 'The open scan list looks filtered. Fetch every page of scans.list again, with no filter.',
};

const ASK: Record<ExportWish['wants'], (open: OpenExports, wish: ExportWish) => Asking | undefined> = {
  detail({ run, detail }) {
    if (detail === 'open') return undefined;
    const id = plainId(run, 'RUN_ID');
    const rows = detail === 'absent' ? [query('cortex_tool_calls', `run_id='${id}'`)] : [];
    const sentence =
      detail === 'stale'
        ? 'The open runs.detail was saved before the run got this far. Fetch it again.'
        : 'Add Cortex’s runs.detail for this run: it holds each call’s arguments and result.';
    return { sentence, snippets: [request('cortex', 'runs.detail', { id }), ...rows] };
  },
  scans({ run, scans, scanOffset }) {
    if (scans === 'open') return undefined;
    const offset = scans === 'incomplete' ? scanOffset : 0;
    const condition = `json_extract(metadata,'$.run_id')='${plainId(run, 'RUN_ID')}'`;
    const rows = scans === 'absent' || scans === 'other-runs' ? [query('shield_scans', condition)] : [];
    const page = request('shield', 'scans.list', { limit: 100, offset });
    const title = `${page.title}, adding 100 to the offset while has_more is true`;
    return { sentence: SCAN_SENTENCES[scans], snippets: [{ ...page, title }, ...rows] };
  },
  checkpoint({ decided }, { checkpoint }) {
    if (decided.has(checkpoint ?? '')) return undefined;
    const where = checkpoint ? '' : ' The audit event cortex.checkpoint.created has the checkpoint’s id.';
    return {
      sentence: `Add Cortex’s checkpoints.detail: it says who decided, when and why.${where}`,
      snippets: [request('cortex', 'checkpoints.detail', { id: plainId(checkpoint, 'CHECKPOINT_ID') })],
    };
  },
  audit: ({ hasAudit }) => (hasAudit ? undefined : { sentence: 'Add the audit log, if the host records one.' }),
  spans({ run, hasSpans }) {
    const trace = run ? `the trace whose cortex.run.id is ${plainId(run, 'this run’s id')}` : 'the run’s trace';
    return hasSpans ? undefined : { sentence: `Add Cortex’s OpenTelemetry spans as OTLP JSON: ${trace}.` };
  },
  stream: ({ hasStream }) =>
    hasStream ? undefined : { sentence: 'Add a capture of the run’s stream, if one was kept.' },
};
