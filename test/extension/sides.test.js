import { expect, test } from 'vitest';
import { sidesOf } from '../../src/extension/commands/sides';

test.each([
  [['receipts'], ['receipts'], [], false],
  [['other'], [], ['other'], false],
  [['collection'], [], ['collection'], true],
  [['other', 'receipts'], ['receipts'], ['other'], false],
  [['receipts', 'collection'], ['receipts'], ['collection'], true],
  [['collection', 'other'], ['collection'], ['other'], false],
  [['collection', 'receipts', 'other'], ['receipts'], ['collection', 'other'], true],
])('%j is receipts %j and responses %j', (kinds, receipts, responses, hasCollection) => {
  const inputs = (names) => names.map((path) => ({ path }));
  expect(sidesOf(inputs(kinds), kinds)).toEqual({
    receipts: inputs(receipts),
    responses: inputs(responses),
    hasCollection,
  });
});
