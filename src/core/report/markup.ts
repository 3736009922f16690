import { visible } from '../text/visible';

/** Text that is already HTML. Anything else that enters a page is escaped. */
class Markup {
  constructor(readonly text: string) {}
}

export type HtmlContent = string | number | Markup | false | undefined | HtmlContent[];

export function render(content: HtmlContent): string {
  if (content instanceof Markup) return content.text;
  if (Array.isArray(content)) return content.map(render).join('');
  if (content === undefined || content === false) return '';
  return visible(String(content)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

const INLINE = /^(t[dh]|span|code|b|i|bdi|time)$/;

/** A string in place of the attributes is the class. */
export function tag(name: string, content: HtmlContent, attributes: string | Record<string, string | undefined> = {}) {
  const written = Object.entries(typeof attributes === 'string' ? { class: attributes } : attributes)
    .map(([attribute, value]) => (value ? ` ${attribute}="${render(value)}"` : ''))
    .join('');
  return new Markup(`<${name}${written}>${render(content)}</${name}>${INLINE.test(name) ? '' : '\n'}`);
}

/** A sentence in which no date or time is broken across lines. */
export function sentence(text: string): HtmlContent {
  return text.split(/(\d{4}-\d\d-\d\d(?:T[\d:.]+Z)?)/).map((part, at) => (at % 2 ? tag('time', part) : part));
}

export const tags = (name: string, contents: readonly HtmlContent[]): HtmlContent =>
  contents.map((item) => tag(name, item));

export interface PrintedTable {
  title?: string;
  columns: { title: string; isNumeric?: boolean }[];
  rows: HtmlContent[][];
  total?: HtmlContent[];
}

export function table({ title, columns, rows, total }: PrintedTable): HtmlContent {
  const line = (name: string, cells: HtmlContent[]) =>
    tag(
      'tr',
      cells.map((cell, at) => tag(name, cell, columns[at]?.isNumeric ? 'numeric' : '')),
    );
  const titles = columns.map((column) => column.title);
  // In the head rather than a caption, so that each printed page repeats it.
  const heading = title && tag('tr', tag('th', title, { class: 'title', colspan: String(columns.length) }));
  return tag('table', [
    tag('thead', [heading, line('th', titles)]),
    tag('tbody', [rows.map((cells) => line('td', cells)), total && rows.length > 1 && line('th', total)]),
  ]);
}
