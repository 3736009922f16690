import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonText } from '../json/arbitraries';
import { compare } from './support';

const hasPython = spawnSync('python3', ['-c', 'import json']).status === 0;
if (!hasPython && process.env.REQUIRE_SAMPLES) throw new Error('python3 is missing');

function python(program, input) {
  const { stdout, stderr, status } = spawnSync('python3', ['-c', `import json, sys\n${program}`], {
    input: JSON.stringify(input),
    env: { ...process.env, PYTHONUTF8: '1' },
    maxBuffer: 2 ** 30,
  });
  expect([status, String(stderr)]).toEqual([0, '']);
  return JSON.parse(stdout);
}

const DUMP_EACH_WAY = `
layouts = [{}, {"separators": (",", ":")}, {"indent": 2}, {"indent": 4}]
ways = [dict(layout, sort_keys=s, ensure_ascii=a) for layout in layouts for s in (False, True) for a in (True, False)]
values = [json.loads(text) for text in json.load(sys.stdin)]
print(json.dumps([{"saved": json.dumps(v, indent=1), "hashed": [json.dumps(v, **way) for way in ways]} for v in values]))`;

const CALL_EACH = `
print(json.dumps([eval(call, {"json": json, "value": json.loads(saved)}) for call, saved in json.load(sys.stdin)]))`;

test.skipIf(!hasPython)('finds the form of whatever json.dumps writes, and names a call that writes it', () => {
  const telling =
    '{"z": [1.0, 1e-7, 12345678901234567890, {}], "10": "é😀\\u007f<", "2": null, "😀": [], "＠": "a, b: c"}';
  const cases = python(DUMP_EACH_WAY, [telling, ...fc.sample(jsonText)]);
  const named = cases.flatMap(({ saved, hashed }) =>
    [...new Set(hashed)].flatMap((bytes) => {
      const found = compare(saved, bytes);
      expect(found?.result, `${saved} hashed as ${bytes}`).toBe('match');
      const call = /^Python’s (json\.dumps.*)/.exec(found.form)?.[1];
      return call ? [{ call, saved, bytes }] : [];
    }),
  );
  // Of the 16 ways, one is canonical JSON.
  expect(new Set(named.map(({ call }) => call)).size).toBe(15);
  const written = python(
    CALL_EACH,
    named.map(({ call, saved }) => [call, saved]),
  );
  expect(written).toEqual(named.map(({ bytes }) => bytes));
});
