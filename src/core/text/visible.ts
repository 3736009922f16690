import { withoutSecrets } from './secrets';

/** Characters that move, hide or restyle text, in a terminal or on a page. */
export const HIDDEN = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;

const SHORT_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

export function escapeOf(character: string): string {
  const hex = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  return SHORT_ESCAPES[character] ?? (hex.length > 4 ? `\\u{${hex}}` : `\\u${hex.padStart(4, '0')}`);
}

/** At most `limit` UTF-16 units, and never half of a character. */
export function startOf(text: string, limit: number): string {
  return text.slice(0, (text.codePointAt(limit - 1) ?? 0) > 0xffff ? limit - 1 : limit);
}

/** One line, safe to print anywhere that takes plain text. */
export function visible(text: string, limit = Infinity): string {
  return withoutSecrets(text.length > limit ? `${startOf(text, limit)}…` : text).replace(HIDDEN, escapeOf);
}

/** A value from the evidence, for use inside one of our sentences. */
export function cite(value: unknown, limit = 100): string {
  return typeof value === 'string' ? `“${visible(value, limit)}”` : visible(JSON.stringify(value) ?? 'nothing', limit);
}

/** `Intl` takes longer to start than a receipt takes to verify. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

export function listOf(items: readonly string[], limit = 6): string {
  const shown = items.slice(0, limit).map((item) => visible(item, 80));
  return shown.join(', ') + (items.length > limit ? ` and ${formatCount(items.length - limit)} more` : '');
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
