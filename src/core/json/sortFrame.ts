// Walks frames. They are known to be valid and compact, so nothing is checked here.
import { ordersDiffer, type Dialect } from './canonical';
import type { Frame } from './frame';
import { checkValues, closingQuote } from './parse';
import { Splicer } from './splicer';

export interface SortedFrame {
  /** Where a name is repeated, the last member stands. */
  frame: Frame;
  hasDuplicates: boolean;
  /** Whether sorting by code point would give another frame. */
  ordersDiffer: boolean;
}

/** Puts the members of every object in this order. Throws a `JsonError` past a limit. */
export function sortFrame(frame: Frame, order: Dialect['order']): SortedFrame {
  const sorter = new Sorter(frame, order);
  return { frame: sorter.value() ?? frame, hasDuplicates: sorter.hasDuplicates, ordersDiffer: sorter.ordersDiffer };
}

/** Those of an object's own members that have one of these names. */
export function pickMembers(frame: Frame, names: readonly string[]): Map<string, Frame> {
  const picked = new Map<string, Frame>();
  if (!frame.startsWith('{"') || !names.some((name) => frame.includes(`"${name}":`))) return picked;
  for (let at = 1, start = 1, depth = 0; at < frame.length; at++) {
    const code = frame.charCodeAt(at);
    if (code === 0x22) at = closingQuote(frame, at);
    else if (code === 0x5b || code === 0x7b) depth++;
    else if (depth > 0 && (code === 0x5d || code === 0x7d)) depth--;
    else if (depth === 0 && (code === 0x2c || code === 0x7d)) {
      const name = names.find((wanted) => frame.startsWith(`"${wanted}":`, start));
      if (name) picked.set(name, frame.slice(start + name.length + 3, at));
      start = at + 1;
    }
  }
  return picked;
}

/** Each method moves past what it reads, and gives its new text, or undefined where it stays as it is. */
class Sorter {
  hasDuplicates = false;
  ordersDiffer = false;
  private at = 0;
  /** Members of the objects that are still open. */
  private heldMembers = 0;
  private readonly hasSurrogates: boolean;

  constructor(
    private readonly frame: Frame,
    private readonly order: Dialect['order'],
  ) {
    this.hasSurrogates = /[\ud800-\udfff]|\\ud/.test(frame);
  }

  /** Reads up to the comma or brace that ends a member. */
  value(): Frame | undefined {
    const { frame, at: start } = this;
    let output: Splicer | undefined;
    let at = start;
    for (let depth = 0; at < frame.length; at++) {
      const code = frame.charCodeAt(at);
      if (code === 0x22) at = closingQuote(frame, at);
      else if (code === 0x7d || (code === 0x2c && depth === 0)) break;
      else if (code === 0x5b) depth++;
      else if (code === 0x5d) depth--;
      else if (code === 0x7b) {
        this.at = at;
        const sorted = this.object();
        if (sorted) (output ??= new Splicer(frame, start)).replace(at, this.at, sorted);
        at = this.at - 1;
      }
    }
    this.at = at;
    return output?.finish(at);
  }

  private object(): Frame | undefined {
    const { frame } = this;
    if (frame.charCodeAt(this.at + 1) === 0x7d) return void (this.at += 2);
    const members = new Map<string, Frame>();
    let [count, isChanged] = [0, false];
    while (frame.charCodeAt(this.at++) !== 0x7d) {
      checkValues(++this.heldMembers, this.at);
      const start = this.at;
      const nameEnd = closingQuote(frame, start);
      const written = frame.slice(start + 1, nameEnd);
      const name = written.includes('\\') ? (JSON.parse(`"${written}"`) as string) : written;
      this.at = nameEnd + 2;
      const value = this.value();
      members.set(name, value ? `"${written}":${value}` : frame.slice(start, this.at));
      isChanged ||= value !== undefined;
      count++;
    }
    this.heldMembers -= count;
    this.hasDuplicates ||= members.size < count;
    const given = [...members.keys()];
    const names = this.order([...given]);
    this.ordersDiffer ||= this.hasSurrogates && ordersDiffer(names);
    if (!isChanged && members.size === count && names.every((name, at) => name === given[at])) return undefined;
    return `{${names.map((name) => members.get(name)).join(',')}}`;
  }
}
