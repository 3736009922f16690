import { getLocation } from 'jsonc-parser';
import { formatNamed } from '../formats';

/** `formatIds` are those of the receipts in the text. */
export function explainMember(
  text: string,
  offset: number,
  formatIds: readonly string[],
): { title: string; text: string } | undefined {
  const formats = formatIds.map(formatNamed);
  const { path } = getLocation(text, offset);
  const title = path.at(-1);
  const isInUsersData = formats.some(({ freeForm }) =>
    path.slice(0, -1).some((step) => freeForm.includes(step as string)),
  );
  if (typeof title !== 'string' || isInUsersData) return undefined;
  const meaning = formats.find(({ glossary }) => Object.hasOwn(glossary, title))?.glossary[title];
  return meaning === undefined ? undefined : { title, text: meaning };
}
