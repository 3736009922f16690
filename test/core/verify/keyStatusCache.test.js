import { expect, test } from 'vitest';
import { checkKeyStatus, keyStatusOf } from '../../../src/core/verify/keyStatus';

const DATES = ['2026-01-01T00:00:00Z', '2026-02-01T00:00:00Z', '2026-03-01T00:00:00Z'];
const TIMES = [undefined, ...DATES.flatMap((date) => [-1, 0, 1].map((step) => Date.parse(date) + step))];
const DESCRIPTIONS = [
  {},
  { status: 'revoked', revokedAt: DATES[1] },
  { status: 'suspended', revokedAt: 'soon' },
  { validFrom: DATES[0], validUntil: DATES[2] },
  { validFrom: DATES[1] },
];

test('a signer’s remembered status is that of judging afresh, on and around every date', () => {
  const pairs = DESCRIPTIONS.flatMap((a) => DESCRIPTIONS.map((b) => [a, b]));
  for (const [a, b] of pairs) {
    for (const records of [
      { deciding: [a, b], others: [] },
      { deciding: [a], others: [b] },
    ]) {
      const [signer, revoked] = [{ records, isTrusted: true }, new Set()];
      const all = TIMES.flatMap((claimed) => TIMES.map((proven) => ({ claimed, proven })));
      expect(all.map(keyStatusOf(signer, revoked))).toEqual(all.map((times) => checkKeyStatus(signer, times, revoked)));
    }
  }
});

test('receipts between the same dates share one judgement', () => {
  const statusAt = keyStatusOf({ records: { deciding: DESCRIPTIONS, others: [] } }, new Set());
  expect(statusAt({ claimed: TIMES[3] })).toBe(statusAt({ claimed: TIMES[4] }));
});
