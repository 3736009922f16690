import { isDenial, type Activity, type Outcome } from '../model/calls';
import type { Telling } from '../model/printed';
import type { ReceiptFacts } from '../model/receipt';
import { TRACE_SOURCES } from '../traces';
import { findPrinted, type SourcedPassage } from '../traces/findPrinted';
import type { EmbeddedRecord, Segment } from './separateRecords';

/** One place where output tells of a stopped call. Its strings are raw and untrusted. */
export interface Mention {
  /** What to keep of the output in order to explain the call. */
  text: string;
  /** Later ones tell more. */
  form: (typeof FORMS)[number];
  title: string;
  outcome?: Outcome;
  reason?: string;
  flag?: string;
  time?: number;
  telling?: Telling;
}

export const FORMS = ['message', 'record', 'receipt'] as const;

/** A call that waits for approval did not run either, and a developer wants to know why. */
export function isStopped(call: { outcome?: Outcome; isStop?: boolean; activity?: { isStop?: boolean } }): boolean {
  return isDenial(call.outcome) || call.outcome === 'awaiting-approval' || (call.activity ?? call).isStop === true;
}

export function mentionsIn(segment: Segment): Mention[] {
  if (typeof segment !== 'string') return mentionsInRecord(segment);
  return findPrinted(segment).flatMap((passage) => (passage.isDoubtful ? [] : mentionsInPassage(passage)));
}

function mentionsInPassage({ source, fact, text, telling }: SourcedPassage): Mention[] {
  const activities = source.join([{ fact, origin: undefined }]).filter(isStopped);
  return activities.map((activity) => ({ ...headingOf(activity), text, form: 'message', telling }));
}

function mentionsInRecord({ text, content }: EmbeddedRecord): Mention[] {
  if (content?.kind === 'trace') {
    const source = TRACE_SOURCES.find(({ id }) => id === content.source);
    const activities = source?.join(content.facts.map((fact) => ({ fact, origin: undefined }))) ?? [];
    return activities.filter(isStopped).map((activity) => ({ ...headingOf(activity), text, form: 'record' }));
  }
  const facts = content?.kind === 'receipt' ? content.receipts[0].facts : undefined;
  return facts && isStopped(facts.call) ? [mentionOfReceipt(facts, text)] : [];
}

export function mentionOfReceipt({ call, signing, issuedAt }: ReceiptFacts, text: string): Mention {
  const { title, outcome, reason, flag, invocation } = call;
  const form = signing === 'companion' ? 'record' : 'receipt';
  return {
    text,
    form,
    title,
    outcome,
    reason,
    flag,
    time: issuedAt,
    telling: { tool: title, voice: form, invocation },
  };
}

function headingOf({ title, outcome, reason, flag, time }: Activity<unknown>) {
  return { title, outcome, reason, flag, time };
}
