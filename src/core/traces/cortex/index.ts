import type { TraceSource } from '../../model/traceSource';
import { joinRuns } from './activities';
import type { CortexFact } from './exportFacts';
import { readPrinted } from './read/pasted';
import { readCortex } from './read/readExport';
import { looksLikeStream, readStream } from './read/stream';

export const cortex: TraceSource<CortexFact> = {
  id: 'cortex',
  markers: ['run_id', 'agent_id', 'tenant_id', 'resource', 'refreshed_at', 'events', 'run', 'resourceSpans'],
  read: readCortex,
  stream: { detect: looksLikeStream, read: readStream },
  readPrinted,
  join: joinRuns,
};
