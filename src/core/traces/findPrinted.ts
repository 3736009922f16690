import { stripVTControlCharacters } from 'node:util';
import type { Printed } from '../model/printed';
import type { TraceSource } from '../model/traceSource';
import { withoutSecrets } from '../text/secrets';
import { TRACE_SOURCES } from '.';

export type SourcedPassage = Printed & { source: TraceSource };

/** What any source finds in a text, in the text's order. The doubtful passages come only where there is no other. */
export function findPrinted(text: string): SourcedPassage[] {
  const plain = withoutSecrets(stripVTControlCharacters(text).replace(/\r\n?/g, '\n'));
  const all = TRACE_SOURCES.flatMap((source) => source.readPrinted?.(plain).map((one) => ({ ...one, source })) ?? []);
  const certain = all.filter(({ isDoubtful }) => !isDoubtful).sort((a, b) => a.start - b.start);
  return certain.length > 0 ? withoutOverlaps(certain) : all;
}

/** A framework's error can wrap a gateway's. That is one call, and the passage that names the tool tells more. */
function withoutOverlaps(passages: SourcedPassage[]): SourcedPassage[] {
  const kept: SourcedPassage[] = [];
  for (const passage of passages) {
    const last = kept.at(-1);
    if (!last || last.source === passage.source || last.end <= passage.start) kept.push(passage);
    else if (passage.telling) kept[kept.length - 1] = passage;
  }
  return kept;
}
