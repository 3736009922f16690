// The auditor's overview, as the editor and the HTML report both draw it. Its strings are free of hidden characters.
import type { Query, Tone } from '../timeline/view';

/** A number of rows, and the query that gives exactly those. */
export interface Figure {
  kind: 'figure';
  count: number;
  text: string;
  rows: Query;
}

export type Word =
  | string
  | Figure
  /** Epoch milliseconds, to be shown in the reader's zone. */
  | { kind: 'time'; time: number }
  /** A name from the evidence. `full` is set where `text` is the start of a digest. */
  | { kind: 'name'; text: string; full?: string }
  /** Longer text from the evidence. */
  | { kind: 'quote'; text: string }
  /** Leads to one row. */
  | { kind: 'row'; text: string; row: string };

export type Phrase = Word[];

export interface AuditStatement {
  words: Phrase;
  /** Set for what the reader must not miss. */
  tone?: Extract<Tone, 'bad' | 'warning'>;
}

export interface AuditAnswer {
  id: 'signers' | 'completeness' | 'denials' | 'changes';
  question: string;
  /** A word or two, where the question has so short an answer. */
  brief?: string;
  statements: AuditStatement[];
}

export interface AuditTable {
  id: string;
  title: string;
  columns: { title: string; isNumeric?: boolean }[];
  rows: Phrase[][];
  total?: Phrase[];
  /** How many more rows there are than could be listed. */
  omitted: number;
}

export interface AuditSection {
  id: string;
  title: string;
  caption: string;
  tables: AuditTable[];
}

export type MarkKind =
  'window' | 'unsealed' | 'overlap' | 'uncovered' | 'stretch' | 'activity' | 'hole' | 'open' | 'pinned' | 'period';

/** Something on a lane. An end of a chain has no length. */
export interface LaneMark {
  kind: MarkKind;
  from: number;
  to: number;
  /** Drawn on the mark where there is room. */
  label?: string;
  /** What it is, for a tooltip and a screen reader. */
  title: string;
  rows?: Query;
  row?: string;
}

export interface Lane {
  /** Empty where the lane continues the one above. */
  name: string;
  marks: LaneMark[];
}

export interface CoveragePicture {
  from: number;
  to: number;
  lanes: Lane[];
  /** How many more agents there are than lanes. */
  omitted: number;
  legend: { kind: MarkKind; text: string }[];
}

export interface AuditSheet {
  answers: AuditAnswer[];
  /** Absent where nothing has a time. */
  picture?: CoveragePicture;
  sections: AuditSection[];
}
