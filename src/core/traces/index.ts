import type { TraceSource } from '../model/traceSource';
import { cortex } from './cortex';
import { protectMcp } from './protectMcp';

/** With denialCue.ts, the only place that names a source of traces. */
export const TRACE_SOURCES: readonly TraceSource[] = [cortex, protectMcp];
