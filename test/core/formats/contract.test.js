// What every receipt format has to do. A format that is not in writers.js fails the first test.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { explainMember } from '../../../src/core/editing/hovers';
import { FORMATS } from '../../../src/core/formats';
import { detailOf } from '../../../src/core/timeline/detail';
import { buildItems } from '../../../src/core/timeline/items';
import { inspect } from '../../support/inspect';
import { jsonLines, scratch } from '../../support/scratch';
import { WRITERS } from './writers';

const RUNS = { numRuns: Number(process.env.PROPERTY_RUNS ?? 15) };

const edited = (receipt, edit) => {
  const copy = structuredClone(receipt);
  edit(copy);
  return copy;
};
const reordered = (value, order) =>
  value === null || typeof value !== 'object'
    ? value
    : Array.isArray(value)
      ? value.map((item) => reordered(item, order))
      : Object.fromEntries(order(Object.entries(value)).map(([name, member]) => [name, reordered(member, order)]));
const ORDERS = [
  (entries) => entries,
  (entries) => entries.toReversed(),
  (entries) => entries.toSorted(([a], [b]) => (a < b ? -1 : 1)),
];

/** Deals the receipts out to files, each a log or an array. */
const dealtOut = (receipts) =>
  fc
    .tuple(
      fc.shuffledSubarray(receipts, { minLength: receipts.length }),
      fc.subarray(receipts),
      fc.infiniteStream(fc.nat(3)),
    )
    .map(([shuffled, repeats, draws]) => {
      const files = [[], [], [], []];
      for (const receipt of [...shuffled, ...repeats]) files[draws.next().value].push(receipt);
      return files.flatMap((file, at) => (file.length === 0 ? [] : at % 2 ? JSON.stringify(file) : jsonLines(file)));
    });

test('every format has a writer here', () => {
  expect(Object.keys(WRITERS).sort()).toEqual(FORMATS.map(({ id }) => id).sort());
});

describe.each(Object.entries(WRITERS))('%s', (id, writer) => {
  const { keys, signature, prefix = '', encoding, alter } = writer;
  const chain = writer.receipts(6);
  const [first] = chain;
  const altered = edited(first, alter);
  const verdictOf = async (files, options) => (await inspect(files, { keys: [keys], ...options })).verdict;
  const texts = (files) => files.map((text) => ({ text }));
  const respelt = (receipt, spelling) =>
    edited(receipt, (copy) => {
      const holder = signature.slice(0, -1).reduce((value, step) => value[step], copy);
      holder[signature.at(-1)] =
        prefix + Buffer.from(holder[signature.at(-1)].slice(prefix.length), encoding).toString(spelling);
    });

  test('is verified under a trusted key, and under no other', async () => {
    const { verdict, entries } = await inspect([chain], { keys: [keys] });
    expect([verdict, ...new Set(entries.map(({ summary }) => summary.format))]).toEqual(['verified', id]);
    expect(['unverifiable', 'self-consistent']).toContain((await inspect([chain])).verdict);
  });

  test('is invalid with a signed value changed', async () => expect(await verdictOf([altered])).toBe('invalid'));

  test.each(['hex', 'base64', 'base64url'])(
    'keeps its format with the signature respelt in %s, and an altered one gains nothing',
    async (spelling) => {
      const { entries } = await inspect([respelt(first, spelling)], { keys: [keys] });
      expect(entries.map(({ summary }) => summary.format)).toEqual([id]);
      expect(await verdictOf([respelt(altered, spelling)])).toBe('invalid');
    },
  );

  test.each([
    { '@timestamp': '2027-01-01T00:00:00Z', host: { name: 'h' } },
    { action_record: {} },
    { evidence_hash_sha512: 'x' },
    { chain_integrity: true, steps: [] },
    { signed: false, request_id: 'r' },
    { run_id: 'arun_1', tenant_id: 't', keys: keys.keys },
  ])('stays invalid when altered and given the members %j', async (members) => {
    expect(await verdictOf([{ ...members, ...altered }])).toBe('invalid');
  });

  test('is not called altered for the members that a log shipper adds', async () => {
    const shipped = chain.map((receipt) => ({ '@timestamp': '2027-01-01T00:00:00Z', host: { name: 'h' }, ...receipt }));
    expect(['verified', 'unverifiable']).toContain(await verdictOf([{ text: jsonLines(shipped) }]));
  });

  test('never shows an added member as signed', async () => {
    const inspection = await inspect([{ ...first, tool_name: 'added', tool: 'added' }], { keys: [keys] });
    const [item] = buildItems(inspection);
    const [{ signed, signatureHolds }] = detailOf(item, inspection).receipts;
    expect(item.title).not.toBe('added');
    expect(signatureHolds && JSON.stringify(signed).includes('added')).toBe(false);
  });

  test('is verified in any member order', async () => {
    for (const order of ORDERS) expect(await verdictOf([reordered(chain, order)])).toBe('verified');
  });

  test('cut at any point, in any member order, leaves a folder unverifiable', async () => {
    const { folder, save } = scratch();
    save('good', first);
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...ORDERS), fc.nat(), async (order, seed) => {
        const text = JSON.stringify(reordered(chain[1], order));
        save('cut', text.slice(0, 1 + (seed % (text.length - 1))));
        expect(await verdictOf([folder])).toBe('unverifiable');
      }),
      { numRuns: RUNS.numRuns * 3 },
    );
  });

  test('stays verified, with the same ids, when its chain is shuffled, split or repeated', async () => {
    const idsIn = ({ entries }) => entries.flatMap(({ id, copyOf }) => (copyOf ? [] : id)).sort();
    const ids = idsIn(await inspect([chain], { keys: [keys] }));
    await fc.assert(
      fc.asyncProperty(dealtOut(chain), async (files) => {
        const inspection = await inspect(texts(files), { keys: [keys] });
        expect([inspection.verdict, ...idsIn(inspection)]).toEqual(['verified', ...ids]);
      }),
      RUNS,
    );
  });

  test.skipIf(writer.isUnchained)(
    'is never verified without an inner receipt, unless it is called an excerpt',
    async () => {
      const cuts = fc.integer({ min: 1, max: chain.length - 2 }).chain((at) => dealtOut(chain.toSpliced(at, 1)));
      await fc.assert(
        fc.asyncProperty(cuts, async (files) => {
          const { verdict, holes } = await inspect(texts(files), { keys: [keys] });
          expect([verdict === 'verified', holes.length]).toEqual([false, 1]);
          expect(await verdictOf(texts(files), { allowGaps: true })).toBe('verified');
        }),
        RUNS,
      );
    },
  );

  test('gives a folder the verdict of its files named one by one', async () => {
    const strays = [
      '# Read me',
      '{"rows": []}',
      '{"rows": [',
      '{"claim": 1, "sig": "x", "public_key": "y"}',
      JSON.stringify(altered),
      JSON.stringify(keys),
    ];
    const contents = fc.tuple(
      fc.subarray(chain, { minLength: 1 }).chain(dealtOut),
      fc.subarray(strays, { maxLength: 2 }),
    );
    await fc.assert(
      fc.asyncProperty(contents, async (files) => {
        const { folder, save } = scratch();
        const paths = files.flat().map((text, at) => save(`${at}`, text));
        expect(await verdictOf(paths)).toBe(await verdictOf([folder]));
      }),
      RUNS,
    );
  });

  test('explains its signature in a hover', () => {
    const text = JSON.stringify(first);
    expect(explainMember(text, text.lastIndexOf(`"${signature.at(-1)}":`) + 2, [id])?.text).toMatch(/signature/i);
  });
});

test('all the formats are verified together in one log, and one altered receipt spoils it', async () => {
  const writers = Object.values(WRITERS);
  const trust = { keys: writers.map(({ keys }) => keys) };
  const receipts = writers.map((writer) => writer.receipts(2));
  expect((await inspect([{ text: jsonLines(receipts.flat()) }], trust)).verdict).toBe('verified');
  for (const [at, { alter }] of writers.entries()) {
    const spoilt = receipts.with(at, [receipts[at][0], edited(receipts[at][1], alter)]);
    expect((await inspect([{ text: jsonLines(spoilt.flat()) }], trust)).verdict).toBe('invalid');
  }
});
