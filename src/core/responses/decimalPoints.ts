// Python hashes the float 10.0 with its point, which is lost when JavaScript or Go saves the same value.
import { getOrAdd } from '../collections';
import { NUMBERS } from '../json/canonical';
import { MARK, type Frame } from '../json/frame';
import { closingQuote } from '../json/parse';
import { Splicer } from '../json/splicer';
import { listOf } from '../text/visible';
import { hashFrame, type FramedValue, type JsonForm, type MemberOrder } from './jsonForms';
import { PYTHON_WRITERS, writerForms } from './writers';

/** Member names as the frame has them, with their quotes. An item of a list goes by the name of the list. */
type Names = ReadonlySet<string>;

const UNNAMED = 'the outermost value';

/** The choices of members whose whole numbers may have been floats, likeliest first. */
export function* floatChoices({ frame }: FramedValue): Generator<Names> {
  const [whole, fractional] = [new Set<string>(), new Set<string>()];
  visitNumbers(frame, (name, _, isWhole) => (isWhole ? whole : fractional).add(name));
  const names = [...whole];
  // A member that holds a fraction somewhere is most likely a float everywhere.
  const likely = names.filter((name) => fractional.has(name));
  if (likely.length > 0) yield new Set(likely);
  if (likely.length < names.length) yield whole;
  for (let size = 1; size <= names.length; size++) {
    for (const toggled of combinations(names, size, 0)) {
      const choice = new Set(likely);
      for (const name of toggled) if (!choice.delete(name)) choice.add(name);
      if (choice.size > 0 && choice.size < names.length) yield choice;
    }
  }
}

export function canonicalWithPoints(value: FramedValue, names: Names): JsonForm {
  const { digest, loss } = hashFrame(withPoints(value.inOrder('utf16'), names), value, NUMBERS.python);
  return { name: `canonical JSON with Python’s numbers${restored(names)}`, digest, loss };
}

export function* dumpsWithPoints(value: FramedValue, names: Names): Generator<JsonForm> {
  const frames = new Map<MemberOrder, Frame>();
  const frameFor = (order: MemberOrder): Frame =>
    getOrAdd(frames, order, () => withPoints(value.inOrder(order), names));
  for (const form of writerForms(value, PYTHON_WRITERS, frameFor)) yield { ...form, name: form.name + restored(names) };
}

function restored(names: Names): string {
  return `, with .0 restored to the whole numbers in ${listOf([...names])}`;
}

function withPoints(frame: Frame, names: Names): Frame {
  const output = new Splicer(frame);
  visitNumbers(frame, (name, end, isWhole) => isWhole && names.has(name) && output.replace(end, end, '.0'));
  return output.finish();
}

function visitNumbers(frame: Frame, visit: (name: string, end: number, isWhole: boolean) => unknown): void {
  const around: string[] = [];
  let name = UNNAMED;
  for (let at = 0; at < frame.length; at++) {
    const code = frame.charCodeAt(at);
    if (code === 0x22) {
      const start = at;
      at = closingQuote(frame, at);
      if (frame.charCodeAt(at + 1) === 0x3a) name = frame.slice(start, at + 1);
    } else if (code === 0x7b) around.push(name);
    else if (code === 0x7d) name = around.pop() as string;
    else if (code === 0) visit(name, (at = frame.indexOf(MARK, at + 1)), false);
    else if (code >= 0x30 && code <= 0x39) {
      let isWhole = true;
      for (let next; (next = frame.charCodeAt(at + 1)) >= 0x2e && next <= 0x39; at++) isWhole &&= next !== 0x2e;
      visit(name, at + 1, isWhole);
    }
  }
}

function* combinations(names: readonly string[], size: number, from: number): Generator<string[]> {
  if (size === 0) return yield [];
  for (let at = from; at + size <= names.length; at++) {
    for (const rest of combinations(names, size - 1, at + 1)) yield [names[at] as string, ...rest];
  }
}
