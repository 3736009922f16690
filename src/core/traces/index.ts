import type { TraceSource } from '../model/traceSource';
import { cortex } from './cortex';

/** The only place that names a source of traces. */
export const TRACE_SOURCES: readonly TraceSource[] = [cortex];
