// Reads a variable whole. The Variables view holds only the start of a long value.
import { isUtf8 } from 'node:buffer';
import { readGoLiteral, readLiteral } from './stringLiteral';

/** As the Debug Adapter Protocol has it. */
export interface Variable {
  name: string;
  value: string;
  type?: string;
  evaluateName?: string;
  variablesReference: number;
}

export interface Debuggee {
  /** The debugger's type, such as `go`. */
  type: string;
  /** Evaluates an expression as Copy Value does, which asks the debugger not to shorten it. */
  evaluate(expression: string): Promise<string>;
  membersOf(variable: Variable): Promise<Variable[]>;
}

export interface WholeValue {
  text: string;
  /** Otherwise `text` is how the debugger prints the value. */
  isString: boolean;
}

/** Delve shortens even a copied value, and says so. */
const GO_CUT = /\.\.\.\+\d+ more/;
const GO_STRING_CUT = /\.\.\.\+(\d+) more"$/;
const GO_BYTES = /^\[\](uint8|byte)$|\.RawMessage$/;
const LONGEST_GO_STRING = 4 * 1024 * 1024;
const VISITED_MEMBERS = 60;

/** Undefined where the debugger gives only a part. */
export async function readWhole(debuggee: Debuggee, variable: Variable): Promise<WholeValue | undefined> {
  const { evaluateName, type = '' } = variable;
  if (!evaluateName) return undefined;
  const isGo = debuggee.type === 'go';
  const evaluate = (expression: string): Promise<string> =>
    debuggee.evaluate(isGo && GO_BYTES.test(type) ? `string(${expression})` : expression);
  const value = await evaluate(evaluateName);
  if (isGo && value.startsWith('"')) {
    const text = await readGoString(value, (from) => evaluate(`(${evaluateName})[${from}:]`));
    return text === undefined ? undefined : { text, isString: true };
  }
  if (isGo && GO_CUT.test(value)) return undefined;
  const text = readLiteral(value);
  return { text: text ?? value, isString: text !== undefined };
}

/** Has the program itself turn bytes into text, and any other value into JSON. */
const TO_TEXT: [debuggerType: RegExp, conversion: string][] = [
  [
    /^(pwa-|node$|chrome$|msedge$)/,
    "(v => ArrayBuffer.isView(v) ? new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(v) : JSON.stringify(v))",
  ],
  [
    /^(debugpy|python)$/,
    "(lambda v: v.decode() if isinstance(v, (bytes, bytearray)) else __import__('json').dumps(v))",
  ],
];

/** The variable as a program would send it. A debugger's way of printing an object is not what anyone hashed. */
export async function readAsSent(debuggee: Debuggee, variable: Variable): Promise<string | undefined> {
  const whole = await readWhole(debuggee, variable);
  if (!whole || whole.isString) return whole?.text;
  const [, conversion] = TO_TEXT.find(([type]) => type.test(debuggee.type)) ?? [];
  // Not every value has a JSON form.
  return conversion && debuggee.evaluate(`${conversion}(${variable.evaluateName})`).then(readLiteral, () => undefined);
}

/** Asks for the rest, slice by slice. */
async function readGoString(first: string, slice: (from: number) => Promise<string>): Promise<string | undefined> {
  const parts: Buffer[] = [];
  for (let value = first, length = 0; ; value = await slice(length)) {
    const remaining = Number(GO_STRING_CUT.exec(value)?.[1] ?? 0);
    const part = readGoLiteral(value.replace(GO_STRING_CUT, '"'));
    if (!part || (remaining > 0 && part.length === 0) || length + remaining > LONGEST_GO_STRING) return undefined;
    parts.push(part);
    length += part.length;
    if (remaining === 0) break;
  }
  const bytes = Buffer.concat(parts);
  return isUtf8(bytes) ? bytes.toString() : undefined;
}

/** The variable's whole value, and then those of its members, nearest first: an error keeps its message in one. */
export async function* wholeTextsOf(debuggee: Debuggee, variable: Variable): AsyncGenerator<string> {
  const sent = await readAsSent(debuggee, variable);
  if (sent !== undefined && sent !== '{}') yield sent;
  const queue = [variable];
  for (const [visited, next] of queue.entries()) {
    if (visited === VISITED_MEMBERS) return;
    // A debugger lists members, such as a prototype, that it cannot evaluate.
    const whole = await readWhole(debuggee, next).catch(() => undefined);
    if (whole && whole.text !== sent) yield whole.text;
    if (whole?.isString || next.variablesReference === 0 || queue.length >= VISITED_MEMBERS) continue;
    const members = await debuggee.membersOf(next);
    queue.push(...members.filter(({ evaluateName }) => evaluateName).slice(0, VISITED_MEMBERS));
  }
}
