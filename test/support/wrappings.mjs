/** As Windows PowerShell's `>` saves text. */
export const utf16Of = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

/** As Docker's json-file driver keeps a program's output, with long lines cut into pieces. */
export const dockerLogOf = (text, pieceLength = 16_384) =>
  text
    .match(new RegExp(`[^\\n]{0,${pieceLength - 1}}[^]`, 'g'))
    .map((log) => `${JSON.stringify({ log, stream: 'stderr', time: '2026-11-03T09:00:00Z' })}\n`)
    .join('');
