import { CHECKPOINT_REASON, OPENINGS, SENTINELS } from './messages';

/** Each of Cortex's and Shield's errors starts with one of these, however it was escaped. */
export const ERROR_CUES = [...OPENINGS, CHECKPOINT_REASON, ...Object.values(SENTINELS)].map((opening) =>
  opening.replace(/"$/, ''),
);

/** Other programs open their errors with these words too. */
export const COMMON_OPENINGS = ['rejected by ', 'unknown tool '];
