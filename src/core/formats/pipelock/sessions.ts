// The rules that a v1 receipt has to keep with those before it: runs open and close once, and keys change openly.
import { nameOf, type EvidenceRecord } from '../../model/evidence';
import { fail, note, unchecked, type Check } from '../../model/verdict';
import { isAuthentic } from '../../model/witnesses';
import { cite } from '../../text/visible';
import type { ChainNode } from '../../verify/chainLinks';
import { asTail, isSameTail, trailOf, within } from './trail';

export type NodeCheck = [node: ChainNode, check: Check];

interface Runs {
  /** The chain's start is here, so every open is. */
  isWhole: boolean;
  states: Map<string, 'open' | 'closed'>;
  latest?: { run: string; openNonce: string };
}

export function* checkSessions(path: readonly ChainNode[]): Generator<NodeCheck> {
  const runs: Runs = { isWhole: path[0]?.link.previous === null, states: new Map() };
  for (const node of path) {
    if (!isAuthentic(node.record)) {
      runs.isWhole = false;
      runs.latest = undefined;
      continue;
    }
    const succession = node.predecessor && checkSuccession(node.record, node.predecessor.record);
    if (succession) yield [node, succession];
    const [report, message] = enterRun(node.record, runs) ?? [];
    if (report && message) yield [node, report('session', message, within(node.record, 'action_record', 'run_nonce'))];
  }
}

function enterRun(record: EvidenceRecord, runs: Runs): [typeof fail, string] | undefined {
  const { run, control } = trailOf(record);
  if (!run) return undefined;
  const { states, latest, isWhole } = runs;
  const state = states.get(run);
  if (control?.kind === 'open') {
    runs.latest = { run, openNonce: control.openNonce };
    states.set(run, 'open');
    return state && [fail, 'It opens a run that was opened before.'];
  }
  if (state === 'closed') return [fail, 'It belongs to a run that had already closed.'];
  if (control?.kind === 'close') states.set(run, 'closed');
  if (!state && isWhole) {
    return control || latest
      ? [fail, 'It belongs to a run that was never opened.']
      : [note, 'Nothing opens its run. Releases 2.7 to 3.0 named their runs, but wrote no opens.'];
  }
  const isStray = control && latest && (latest.run !== run || latest.openNonce !== control.openNonce);
  return isStray ? [fail, `This ${control.kind} does not belong to the run that was opened last.`] : undefined;
}

function checkSuccession(record: EvidenceRecord, before: EvidenceRecord): Check | undefined {
  const [own, earlier] = [trailOf(record), trailOf(before)];
  if (!isAuthentic(before)) return undefined;
  if (own.tail && !isSameTail(own.tail, { ...asTail(before), hash: own.tail.hash })) {
    const message = `Its key_transition names another key or counter than that of ${nameOf(before, record)}, to which it links.`;
    return fail('rotation', message, within(record, 'action_record', 'key_transition'));
  }
  if (!own.tail && record.summary?.attempt?.heldBy !== before.summary?.attempt?.heldBy) {
    const message = `It has another key than ${nameOf(before, record)}, to which it links, but no key_transition.`;
    return fail('rotation', message, within(record, 'signer_key'));
  }
  // Renaming the rest of a log would otherwise pass a hole off as the start of another log.
  if (own.entry && earlier.entry && own.entry.session !== earlier.entry.session) {
    const message = `Its entry is of session ${cite(own.entry.session)}, but it continues a chain of ${cite(earlier.entry.session)}.`;
    return unchecked('session', message, ['session_id']);
  }
  return undefined;
}
