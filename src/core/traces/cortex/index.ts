export type { CortexFact } from './facts';
export { joinRuns } from './activities';
export { readPasted } from './read/pasted';
export { readCortex } from './read/record';
export { looksLikeStream, readStream } from './read/stream';
