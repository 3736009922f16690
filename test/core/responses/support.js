import { sha256Hex } from '../../../src/core/bytes';
import { compareResponse } from '../../../src/core/responses/compare';
import { sourceOf } from '../sources/memory';

export const find = (source, digest) =>
  compareResponse(source, new Map([[digest, 'result']])).candidates.find((candidate) => candidate.digest === digest);

/** How a file matches the digest of the bytes that a producer hashed, if it does. */
export const compare = (file, hashed) => find(sourceOf(file), sha256Hex(hashed));

export const mismatchOf = (source) => compareResponse(source, new Map()).mismatch;

export const quote = (body) => `<untrusted_content source="tool_result">\n${body}\n</untrusted_content>`;
