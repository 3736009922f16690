// The editor finds links and icons in strings that look plain, and both file names and evidence are hostile.
import { visible } from '../core/text/visible';

/** One line for a notification, dialog, quick pick, tab or lens, in which `[a](command:b)` and `$(icon)` stay text. */
export function inert(text: string, limit = 1000): string {
  return visible(text, limit).replace(/([\]$])\(/g, '$1 (');
}

/** Markdown that renders as the text itself. `MarkdownString.appendText` still lets a bare address become a link. */
export function inertMarkdown(text: string): string {
  return text
    .split(/\n+/)
    .map((line) => visible(line.trim()).replace(/[!-/:-@[-`{-~]/g, '\\$&'))
    .join('\n\n');
}
