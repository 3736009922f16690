import { groupBy } from '../collections';
import { visible } from '../text/visible';

const LONGEST = 160;

/** For each path, its last `depth` steps, with as many more before them as tell it from the others. */
export function distinctLabels(paths: readonly { path: string; depth: number }[]): string[] {
  const labels = paths.map(({ path, depth }) => ({ steps: path.split(/[\\/]+/).filter(Boolean), depth }));
  const textOf = ({ steps, depth }: (typeof labels)[number]): string => steps.slice(-depth).join('/');
  for (let unsettled = labels; unsettled.length > 0;) {
    const alike = [...groupBy(labels, textOf).values()].filter((group) => group.length > 1).flat();
    unsettled = alike.filter(({ steps, depth }) => depth < steps.length);
    for (const label of unsettled) label.depth++;
  }
  return labels.map(textOf).map((text) => visible(text.length > LONGEST ? `…${text.slice(-LONGEST)}` : text));
}
