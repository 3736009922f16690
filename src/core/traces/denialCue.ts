// Apart from the list of sources, so that the extension host can test output without loading their readers.
import { anyOf } from '../text/logLines';
import { ERROR_CUES } from './cortex/errorCues';
import { TEXT_CUES } from './protectMcp/textCues';

/** A line in which this does not occur tells of no denial. */
export const DENIAL_CUE = anyOf([...ERROR_CUES, ...TEXT_CUES]);
