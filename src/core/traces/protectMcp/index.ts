// The messages that protect-mcp prints and replies with. Its receipts and decision lines are ACTA's to read.
import type { Activity } from '../../model/calls';
import type { TraceSource } from '../../model/traceSource';
import { markText } from '../../text/marked';
import { capitalised, visible } from '../../text/visible';
import { readRefusals } from './readRefusals';
import { MEANINGS, type Meaning, type Refusal } from './wordings';

const FIND_RECEIPT =
  'The call’s receipt has the exact reason and names the policy. protect-mcp writes it to .protect-mcp-receipts.jsonl in its working folder.';

export const protectMcp: TraceSource<Refusal> = {
  id: 'protect-mcp',
  markers: [],
  readPrinted: readRefusals,
  join: (facts) => facts.map(({ fact, origin }, index) => activityOf(fact, origin, index)),
};

function activityOf<Origin>({ wording, tool, detail, text }: Refusal, origin: Origin, index: number): Activity<Origin> {
  const { outcome, because, caveat, fix }: Meaning = MEANINGS[wording];
  const isHeld = outcome === 'awaiting-approval';
  const deed = `protect-mcp ${isHeld ? 'held' : 'refused'} ${tool ? visible(tool, 100) : 'the call'}`;
  return {
    id: `protect-mcp/${index}`,
    kind: 'call',
    title: tool ?? 'Unnamed tool',
    outcome,
    basis: 'inferred',
    reason: capitalised(because(detail)),
    origin,
    explain: () => ({
      answer: `Going by the text alone, ${deed}: ${because(detail)}.`,
      stages: [
        {
          title: 'Policy',
          state: isHeld ? 'held' : 'stopped',
          basis: 'inferred',
          text: caveat ?? 'Nobody signed this message, and a tool could return the same words.',
          facts: [{ name: 'Message', value: markText(text) }],
        },
      ],
      advice: fix ? [fix, FIND_RECEIPT] : [FIND_RECEIPT],
      passages: [],
    }),
  };
}
