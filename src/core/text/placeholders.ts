export interface Placeholder {
  start: number;
  text: string;
  category: 'pii' | 'secret' | 'custom' | 'removed_instruction' | 'reflex_mask';
  type?: string;
  n?: number;
}

const PERSONAL = new Set('EMAIL PHONE SSN CREDIT_CARD IBAN IP_ADDRESS'.split(' '));
const SECRET = new Set(
  `AWS_ACCESS_KEY AWS_SECRET_KEY GITHUB_TOKEN GITLAB_TOKEN SLACK_TOKEN STRIPE_KEY GOOGLE_API_KEY ANTHROPIC_KEY
   OPENAI_KEY PRIVATE_KEY JWT CONNECTION_STRING GENERIC_ASSIGNMENT HIGH_ENTROPY`.split(/\s+/),
);

export const REMOVED_INSTRUCTION = '[shield: removed suspected instruction]';

const PLACEHOLDER = /\[(?:([A-Z0-9_]{1,128})_([1-9]\d{0,8})|REDACTED|shield: removed suspected instruction)\]/g;

/** What Shield leaves in place of the text that it removes. */
export function findPlaceholders(text: string): Placeholder[] {
  return Array.from(text.matchAll(PLACEHOLDER), ({ 0: found, 1: type, 2: n, index: start }): Placeholder => {
    if (!type) return { start, text: found, category: found === '[REDACTED]' ? 'reflex_mask' : 'removed_instruction' };
    const category = PERSONAL.has(type) ? 'pii' : SECRET.has(type) ? 'secret' : 'custom';
    return { start, text: found, category, type, n: Number(n) };
  });
}

/** Unlike `findPlaceholders`, it keeps no list of them. */
export function countPlaceholders(text: string): { redactions: number; removed: number } {
  const counts = { redactions: 0, removed: 0 };
  for (const [found] of text.matchAll(PLACEHOLDER)) counts[found === REMOVED_INSTRUCTION ? 'removed' : 'redactions']++;
  return counts;
}

/** The first placeholder that stands for a value. Unlike `findPlaceholders`, it keeps no list of them. */
export function firstRedaction(text: string): string | undefined {
  for (const [found] of text.matchAll(PLACEHOLDER)) if (found !== REMOVED_INSTRUCTION) return found;
  return undefined;
}
