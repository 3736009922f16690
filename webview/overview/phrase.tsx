import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { formatMinute } from '../../src/core/zones';
import type { Phrase, Query, Word } from '../../src/protocol';
import { formatMoment } from '../common/clock';

export interface SheetReader {
  zone?: string;
  onRows(rows: Query): void;
  onRow(row: string): void;
}

export const ReaderContext = createContext<SheetReader>({ onRows: () => undefined, onRow: () => undefined });

/** Plain buttons, since a table can hold thousands and each of the toolkit's links has a shadow tree. */
export function Words({ words }: { words: Phrase }) {
  const { zone, onRows, onRow } = useContext(ReaderContext);
  const draw = (word: Word) => {
    if (typeof word === 'string') return word;
    switch (word.kind) {
      case 'figure':
        return (
          <button
            type="button"
            class="figure"
            title="Show these rows"
            data-testid="figure"
            data-count={word.count}
            onClick={() => onRows(word.rows)}
          >
            {word.text}
          </button>
        );
      case 'row':
        return (
          <button type="button" class="figure" title="Show it in the timeline" onClick={() => onRow(word.row)}>
            {word.text}
          </button>
        );
      case 'time':
        return <time title={formatMoment(word.time)}>{formatMinute(word.time, zone)}</time>;
      case 'quote':
        return <bdi>{word.text}</bdi>;
      case 'name':
        return (
          <bdi class={word.full ? 'code' : 'named'} title={word.full}>
            {word.text}
          </bdi>
        );
    }
  };
  return <>{words.map(draw)}</>;
}
