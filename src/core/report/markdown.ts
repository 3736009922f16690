import { policyLines } from '../policies/policyLines';
import { plainText, type Field } from '../text/marked';
import { formatTime } from '../time';
import type { Detail } from '../timeline/view';

/** For a bug report. Everything that may hold text from the evidence goes in code, where nothing is a link or a mention. */
export function toMarkdown({ row, answer, policy, stages, advice, snippets = [], passages, receipts }: Detail): string {
  const facts = [row.outcome, row.basis, row.verdict, row.time === undefined ? undefined : formatTime(row.time)];
  const blocks = [`### ${code(row.title)}`, facts.filter(Boolean).join(' · '), fenced([answer])];
  if (policy) blocks.push(fenced(policyLines(policy)));
  if (stages.length > 0) {
    const lines = stages.flatMap(({ title, state, basis, text, facts = [] }) => [
      `${title} (${[state, basis].filter(Boolean).join(', ')}): ${text}`,
      ...facts.map((field) => `  ${lineOf(field)}`),
    ]);
    blocks.push('**Path**', fenced(lines));
  }
  if (advice.length > 0) blocks.push('**What to do**', fenced(advice));
  for (const { title, text } of snippets) blocks.push(fenced([`# ${title}`, text]));
  for (const { title, caption, fields } of passages)
    blocks.push(`**${code(title)}**`, fenced([...(caption ? [caption] : []), ...fields.map(lineOf)]));
  for (const { title, verdict, checks } of receipts) {
    const lines = checks
      .filter(({ state }) => state !== 'pass')
      .map(({ state, code, message }) => `${state} ${code}: ${message}`);
    blocks.push(
      `**${code(title)}**: ${verdict ?? 'changed since it was checked'}`,
      ...(lines.length > 0 ? [fenced(lines)] : []),
    );
  }
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

function lineOf({ name, value }: Field): string {
  const quoted = value.quotedFrom ? `(quoted from ${value.quotedFrom}) ` : '';
  return `${name ? `${name}: ` : ''}${quoted}${plainText(value)}${value.omitted ? ` (${value.omitted})` : ''}`;
}

function backticksBeyond(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

function code(text: string): string {
  const ticks = backticksBeyond(text, 1);
  return ticks.length > 1 ? `${ticks} ${text} ${ticks}` : `\`${text}\``;
}

function fenced(lines: readonly string[]): string {
  const text = lines.join('\n');
  const fence = backticksBeyond(text, 3);
  return `${fence}text\n${text}\n${fence}`;
}
