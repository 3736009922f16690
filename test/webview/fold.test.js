import { expect, test } from 'vitest';
import { fold } from '../../webview/text/fold';

const text = (content) => ({ kind: 'text', text: content });
const chip = { kind: 'redaction', text: '[EMAIL_1]', label: 'personal data' };

test('a short text does not fold', () => {
  expect(fold([text('x'.repeat(650)), chip])).toBeUndefined();
});

test('many short lines fold', () => {
  expect(fold([text('x\n'.repeat(30))]).shown).toEqual([text('x\n'.repeat(10).trim())]);
});

test('marks below the fold are counted', () => {
  expect(fold([chip, text('x'.repeat(2000)), chip, chip])).toMatchObject({ hiddenMarks: 2, hiddenCharacters: 1427 });
});

test('neither a chip nor a character is cut in two', () => {
  expect(fold([text('x'.repeat(598)), chip, text('y'.repeat(500))]).shown.at(-1)).toEqual(chip);
  expect(fold([text(`x${'😀'.repeat(900)}`)]).shown[0].text.isWellFormed()).toBe(true);
});
