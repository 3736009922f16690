import { uniqueBy } from '../../collections';
import type { Printed, Telling } from '../../model/printed';
import { anyOf, linesWith, unescapeFully, untilClosingQuote } from '../../text/logLines';
import { TEXT_CUES } from './textCues';
import type { Refusal, Wording } from './wordings';

const CUE = anyOf(TEXT_CUES);
const TOOL = String.raw`"(?<tool>[^"\n]{1,200})"`;
const REST = String.raw`[^\n]{0,1000}`;

interface Form {
  pattern: RegExp;
  wording: Wording;
  voice: 'notice' | 'reply' | 'line';
}

const form = (voice: Form['voice'], wording: Wording, pattern: string): Form => ({
  pattern: new RegExp(pattern, 'g'),
  wording,
  voice,
});
const notice = (wording: Wording, words: string) => form('notice', wording, String.raw`\[PROTECT_MCP\] ${words}`);
const hookReply = (wording: Wording, words: string) => form('reply', wording, String.raw`\[ScopeBlind\] ${words}`);
const proxyReply = (wording: Wording, words: string) => form('reply', wording, `Tool ${TOOL} ${words}`);

/** Only what a pattern matches is kept, so an approval's nonce goes no further than this file. */
const FORMS: Form[] = [
  notice('forbid', String.raw`Denied ${TOOL} \(forbid\)\.?`),
  notice('default-deny', String.raw`Denied ${TOOL} \(default-deny\)\.?`),
  hookReply('default-deny', String.raw`Denied ${TOOL}\. No permit matched(?: \(default-deny, fail-closed\)\.)?`),
  hookReply('forbid', String.raw`Denied ${TOOL}\. Blocked by an explicit forbid rule\.?`),
  hookReply('unexplained', String.raw`Denied ${TOOL}\.(?! No permit matched| Blocked by an explicit forbid rule)`),
  hookReply('cedar', String.raw`Denied by Cedar policy\.`),
  hookReply('block', String.raw`${TOOL} is blocked by policy\.?`),
  hookReply('approval', `Approval required(?: for ${TOOL})?`),
  proxyReply('block', 'is blocked by policy'),
  proxyReply('rate-limit', String.raw`rate limit exceeded \((?<detail>[^)\n]{1,40})\)`),
  proxyReply('cedar', 'denied by Cedar policy'),
  proxyReply('external', 'denied by external policy engine'),
  proxyReply('tier', String.raw`requires tier "(?<detail>[^"\n]{1,40})"`),
  proxyReply('unidentified', 'denied: unidentified agent'),
  form('reply', 'approval', String.raw`REQUIRES_APPROVAL:(?: The tool ${TOOL} requires human approval[\w ]{0,40}\.?)?`),
  form('notice', 'stated', `protect-mcp denied: (?<detail>${REST})`),
  // A whole decision line is read as a record. These are the ones that a terminal or a selection cut short.
  form('line', 'cut-denial', `"tool":${TOOL},"decision":"deny","reason_code"`),
  form('line', 'approval', `"tool":${TOOL},"decision":"require_approval","reason_code"`),
];

const REQUEST_ID = /(?:Request ID: |"request_id":")([\w-]{1,100})[."]/;

export function readRefusals(text: string): Printed<Refusal>[] {
  return [...linesWith(text, CUE)].flatMap(({ line, start, end }) => {
    const plain = unescapeFully(line);
    const matches = FORMS.flatMap((form) => [...plain.matchAll(form.pattern)].map((match) => ({ form, match })));
    // A log line can hold one error twice, as its message and in its stack.
    const distinct = uniqueBy(matches, ({ match }) => match[0]).sort((a, b) => a.match.index - b.match.index);
    return distinct.map(({ form, match }) => ({ ...readMatch(form, match), start, end }));
  });
}

function readMatch({ wording, voice }: Form, match: RegExpExecArray): Omit<Printed<Refusal>, 'start' | 'end'> {
  const { tool, detail } = match.groups ?? {};
  const tidy = (text: string): string => (wording === 'stated' ? untilClosingQuote(text) : text);
  const sequel = match.input.slice(match.index, match.index + 2000).split('\n', 1)[0] ?? '';
  const request = wording === 'approval' || voice === 'line' ? REQUEST_ID.exec(sequel)?.[1] : undefined;
  const text = tidy(match[0]) + (request ? ` … Request ID: ${request}.` : '');
  const telling: Telling | undefined = tool
    ? { tool, voice, invocation: request && `${tool} ${request}`, followsRecords: voice === 'notice' }
    : undefined;
  return { fact: { wording, tool, detail: detail && tidy(detail), text }, text, telling };
}
