import { plural } from '../text/visible';
import type { PolicyDetail } from './policyViews';

const HEADINGS: Record<PolicyDetail['standing'], string> = {
  proved: 'proved',
  unproved: 'not proved',
  replayed: 'replayed, not signed',
  changed: 'policy changed',
  absent: 'policy not found',
};

/** As plain text, for a terminal or a bug report. */
export function policyLines({ standing, text, rules }: PolicyDetail): string[] {
  return [
    `Rule (${HEADINGS[standing]}): ${text}`,
    ...rules.flatMap(({ name, place, lines, omittedLines, failure }) => [
      `  ${place} (${name})${failure ? ` fails: ${failure}` : ''}`,
      ...lines.map((line) => `    │ ${line}`),
      ...(omittedLines > 0 ? [`    and ${plural(omittedLines, 'more line')}`] : []),
    ]),
  ];
}
