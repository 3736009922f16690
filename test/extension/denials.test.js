import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { OutputSieve } from '../../src/extension/denials/outputSieve';
import { readLiteral } from '../../src/extension/denials/stringLiteral';
import { readWhole, wholeTextsOf } from '../../src/extension/denials/variableValue';

const BLOCK = 'shield: tool call blocked: reflex fired';

describe('debug output', () => {
  function sieve() {
    vi.useFakeTimers();
    onTestFinished(() => vi.useRealTimers());
    const passed = [];
    return [new OutputSieve((lines) => passed.push(lines)), passed];
  }

  test('gives up its denials and nothing else, wherever it is cut', () => {
    const output = `starting\nfailed: ${BLOCK}\r\n[PROTECT_MCP] {"decision":"allow"}\n${BLOCK}`;
    fc.assert(
      fc.property(fc.array(fc.nat(output.length)), (cuts) => {
        const [stream, passed] = sieve();
        const ends = [...cuts.sort((a, b) => a - b), output.length];
        ends.forEach((end, at) => stream.write(output.slice(ends[at - 1] ?? 0, end)));
        stream.end();
        expect(passed.join('')).toBe(`failed: ${BLOCK}\r\n${BLOCK}\n`);
      }),
    );
  });

  test('need not end its line, and a slow start of a line is not lost', () => {
    const [stream, passed] = sieve();
    for (const piece of [BLOCK.slice(0, 10), BLOCK.slice(10), '\n']) {
      stream.write(piece);
      vi.runAllTimers();
    }
    expect(passed).toEqual([`${BLOCK}\n`]);
  });
});

describe('a variable', () => {
  test.each([
    [String.raw`"a\"b\n\u00e9"`, 'a"b\né'],
    [String.raw`'it\'s \xa0\U0001f600 \\n'`, "it's \xa0😀 \\n"],
    [`'a' + 'b'`, undefined],
    [String.raw`"open\"`, undefined],
    ['{"a": "b"}', undefined],
  ])('that is shown as %s is read', (shown, text) => expect(readLiteral(shown)).toBe(text));

  /** Answers as Delve 1.26 does: at most 4,096 bytes of a string, cut even inside a character. */
  function delve(strings, members = {}) {
    const escaped = (byte) => `\\x${byte.toString(16).padStart(2, '0')}`;
    return {
      type: 'go',
      membersOf: async ({ name }) => members[name],
      async evaluate(expression) {
        const [name, from = 0] = [expression.replace(/\((\w+)\)\[\d+:\]/, '$1'), /\[(\d+):\]/.exec(expression)?.[1]];
        if (!(name in strings)) return '*fmt.wrapError {msg: "step...+6000 more"}';
        const bytes = Buffer.from(strings[name]).subarray(Number(from));
        const more = bytes.length > 4096 ? `...+${bytes.length - 4096} more` : '';
        return `"${[...bytes.subarray(0, 4096)].map(escaped).join('')}${more}"`;
      },
    };
  }
  const variable = (name, type, variablesReference = 0) => ({ name, evaluateName: name, type, variablesReference });
  const long = `\ufeff${'é€\n'.repeat(3000)}${BLOCK}`;

  test('of Go is fetched in slices, as a string or as bytes', async () => {
    const program = delve({ text: long, 'string(raw)': long, binary: Buffer.of(0xff) });
    expect(await readWhole(program, variable('text', 'string'))).toEqual({ text: long, isString: true });
    expect(await readWhole(program, variable('raw', '[]uint8'))).toEqual({ text: long, isString: true });
    expect(await readWhole(program, variable('binary', 'string'))).toBeUndefined();
  });

  test('that the debugger shortens is never used, but its members are', async () => {
    const [program, error] = [delve({ msg: long }, { err: [variable('msg', 'string')] }), variable('err', 'error', 1)];
    const texts = [];
    for await (const text of wholeTextsOf(program, error)) texts.push(text);
    expect(texts).toEqual([long]);
  });
});
