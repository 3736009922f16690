import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readCortex } from '../../../../src/core/traces/cortex/read/readExport';
import { readStream } from '../../../../src/core/traces/cortex/read/stream';
import { HIDDEN } from '../../../../src/core/text/visible';
import { hasSamples, sampleJson, sampleText } from '../../../support/samples';
import { exportSpans } from '../../../../scripts/mint/cortexSpans';
import { factsOf, joinFacts, paste, SAMPLE_FILES, sentencesOf } from './exports';

const HOSTILE = '\u202e\u001b[2J\n\u200b';

function expectSafe(activities) {
  expect(activities.flatMap(sentencesOf).filter((text) => text.search(HIDDEN) >= 0 || text.length > 2000)).toEqual([]);
  expect(new Set(activities.map(({ id }) => id)).size).toBe(activities.length);
}

function placesIn(value) {
  if (typeof value !== 'object' || value === null) return [];
  return Object.keys(value).flatMap((name) => [[value, name], ...placesIn(value[name])]);
}

test('any JSON and any selection can be explained', () => {
  const pieces = fc.constantFrom(
    'shield: tool call blocked: ',
    'rejected by ',
    '{"error":"',
    '"}',
    '\\',
    ': ',
    HOSTILE,
    '<untrusted_content source="tool_error">\n',
    '\n</untrusted_content>',
  );
  fc.assert(
    fc.property(fc.jsonValue(), fc.array(fc.oneof(pieces, fc.string({ unit: 'binary' }))), (value, parts) => {
      expect(readCortex(value)).toBeUndefined();
      const activities = paste(parts.join(''));
      expect(activities).not.toEqual([]);
      expectSafe(activities);
    }),
  );
});

test('changed spans never throw, and their text reaches no sentence unescaped', () => {
  const works = ['denied', 'pending', 'failed'].map((outcome, at) => ({
    tool: 'a',
    outcome,
    start: 2e12 + at,
    end: 2e12 + at,
  }));
  const check = { source: 'tool_result', status: 'blocked', start: 2e12, end: 2e12 };
  const text = exportSpans([
    { id: 'arun_1', state: 'incomplete', stopReason: 'safety_block', steps: [works, [check]] },
  ]);
  const values = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constantFrom(HOSTILE, '__proto__', 1e300));
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(), values), { maxLength: 20, size: 'max' }), (changes) => {
      const request = JSON.parse(text);
      const places = placesIn(request.resourceSpans[0].scopeSpans[0].spans);
      for (const [index, value] of changes) {
        const [holder, name] = places[index % places.length];
        holder[name] = value;
      }
      expectSafe(joinFacts(factsOf(request)));
    }),
  );
});

describe.skipIf(!hasSamples)('damaged samples', () => {
  test('hostile text reaches no sentence unescaped, and none at length', () => {
    const STRUCTURAL = ['kind', 'direction', 'decision', 'event', 'action', 'source'];
    fc.assert(
      fc.property(fc.subarray(SAMPLE_FILES), fc.nat(), (files, spared) => {
        const facts = files.flatMap(factsOf);
        for (const [holder, name] of placesIn(facts)) {
          if (typeof holder[name] !== 'string' || STRUCTURAL.includes(name) || (name === 'state' && spared % 2))
            continue;
          const tail = HOSTILE + 'x'.repeat(2000);
          const inPayload = holder[name].replace(/"}\n/, () => `${JSON.stringify(tail).slice(1)}}\n`);
          holder[name] = name === 'result' ? inPayload : holder[name] + tail;
        }
        expectSafe(joinFacts(facts));
      }),
      { numRuns: 30 },
    );
  });

  test('changed members never throw', () => {
    const names = SAMPLE_FILES.filter((name) => name.endsWith('.json'));
    const log = sampleText('shield', 'audit.jsonl').trim().split('\n');
    const values = fc.oneof(
      fc.jsonValue({ maxDepth: 1 }),
      fc.constantFrom(undefined, HOSTILE, '__proto__', 'constructor', 'block', 'tool_call', -1, 1e300),
    );
    fc.assert(
      fc.property(
        fc.subarray(names, { minLength: 1 }),
        fc.array(fc.tuple(fc.nat(), values), { maxLength: 80, size: 'max' }),
        (files, changes) => {
          const records = [...files.map((name) => sampleJson('shield', name)), ...log.map((line) => JSON.parse(line))];
          const places = records.flatMap(placesIn);
          for (const [index, value] of changes) {
            const [holder, name] = places[index % places.length];
            holder[name] = value;
          }
          expectSafe(joinFacts(records.flatMap((record) => readCortex(record) ?? [])));
        },
      ),
    );
  });

  test('spliced streams never throw', () => {
    const text = [1, 2, 3].map((part) => sampleText('shield', `stream-${part}.sse`)).join('');
    const detail = factsOf('run-detail.json');
    fc.assert(
      fc.property(fc.nat(text.length), fc.nat(text.length), fc.string(), (end, start, between) => {
        const facts = readStream(text.slice(0, end) + between + text.slice(start)).map(({ fact }) => fact);
        expectSafe(joinFacts(facts));
        expectSafe(joinFacts([...facts, ...detail]));
      }),
    );
  });
});
