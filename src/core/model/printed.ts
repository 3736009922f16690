/** A passage of a program's output that tells of a stopped call. */
export interface Printed<Fact = unknown> {
  fact: Fact;
  /** The passage without its log prefix, its escapes and any secret. Reading this again gives the same fact. */
  text: string;
  /** The lines that hold it, as offsets into the text that was searched. */
  start: number;
  end: number;
  /** Other programs print the same words, so it is explained only where the text holds nothing better. */
  isDoubtful?: boolean;
  telling?: Telling;
}

/** One call can be told of several times: in a log line, a notice, a reply and a receipt. This is what joins them. */
export interface Telling {
  tool: string;
  /** The kind of telling. A call has at most one of each kind. */
  voice: string;
  /** As `Call.invocation` has it in the call's receipt. */
  invocation?: string;
  /** It is printed after the call's records, so a record that follows it belongs to a later call. */
  followsRecords?: boolean;
}
