// The word, icon and colour of each value in the protocol. Within a table no two icons are alike.
import type { Action, Basis, CheckState, Outcome, ResponseState, Stage, Tone, Verdict } from '../../src/protocol';

export type Shade = Tone | 'info';

export interface Look {
  label: string;
  icon: string;
  tone: Shade;
  hint?: string;
}

function look(label: string, icon: string, tone: Shade, hint?: string): Look {
  return { label, icon, tone, hint };
}

export const VERDICTS: Record<Verdict, Look> = {
  verified: look('Verified', 'verified-filled', 'good', 'Every check holds under a key that you trust.'),
  'self-consistent': look(
    'Self-consistent',
    'key',
    'info',
    'Every check holds, but only under a key that came with the evidence.',
  ),
  incomplete: look(
    'Incomplete',
    'diff-removed',
    'warning',
    'Every receipt here is verified, but something is missing.',
  ),
  unsigned: look('Unsigned', 'unlock', 'neutral', 'Nothing is signed, so anyone could have written it.'),
  unverifiable: look('Unverifiable', 'unverified', 'warning', 'A needed check could not run.'),
  invalid: look('Invalid', 'error', 'bad', 'A check ran and disproved something.'),
};

export const CHECKING = look('Checking', 'ellipsis', 'neutral', 'The checks are not finished.');
export const NOT_CHECKED = look('Not checked', 'dash', 'neutral', 'Verification stopped before the checks finished.');

export const OUTCOMES: Record<Outcome, Look> = {
  allowed: look('Allowed', 'arrow-right', 'neutral', 'The call was permitted.'),
  observed: look('Observed', 'eye', 'neutral', 'The call was recorded, with no decision.'),
  ran: look('Ran', 'circle-filled', 'neutral', 'The tool ran.'),
  failed: look('Failed', 'warning', 'warning', 'The call ended in an error.'),
  denied: look('Denied', 'circle-slash', 'bad', 'The host or a policy refused the call.'),
  blocked: look('Blocked', 'shield', 'bad', 'Shield refused the call.'),
  'scan-unavailable': look('Scan unavailable', 'debug-disconnect', 'bad', 'Shield could not scan the call.'),
  'rate-limited': look('Rate-limited', 'dashboard', 'bad', 'A rate limit refused the call.'),
  'awaiting-approval': look('Awaiting approval', 'debug-pause', 'info', 'The call waits for a person’s decision.'),
  rejected: look('Rejected', 'thumbsdown', 'bad', 'A person refused the call.'),
  'denied-or-failed': look('Denied or failed', 'question', 'bad', 'The evidence cannot tell which.'),
};

export const RESPONSES: Record<ResponseState, Look> = {
  matched: look('Response matched', 'link', 'neutral', 'A supplied response has this digest.'),
  partial: look('Response partly matched', 'diff-modified', 'warning', 'No supplied response matches as a whole.'),
  missing: look('Response missing', 'diff-removed', 'warning', 'No supplied response has this digest.'),
  awaited: look('Response not supplied', 'file-binary', 'neutral', 'The receipt has a digest of its response.'),
};

export const BASES: Record<Basis, Look> = {
  signed: look('signed', 'lock', 'neutral', 'Stated in a receipt whose signature holds. Its verdict says whose key.'),
  confirmed: look(
    'confirmed',
    'check-all',
    'neutral',
    'Confirmed by a record that the tool could not have written, such as a scan, a span or a checkpoint. The record is not signed.',
  ),
  inferred: look(
    'inferred',
    'lightbulb',
    'neutral',
    'Read from text that nothing vouches for. The tool could have written it itself.',
  ),
};

export const CHECK_STATES: Record<CheckState, Look> = {
  fail: look('Failed', 'error', 'bad'),
  unchecked: look('Not checked', 'question', 'warning'),
  missing: look('Missing', 'diff-removed', 'warning'),
  note: look('Note', 'info', 'neutral'),
  pass: look('Passed', 'check', 'neutral'),
};

export const STAGE_STATES: Record<Stage['state'], Look> = {
  passed: look('Passed', 'check', 'neutral'),
  stopped: look('Stopped', 'circle-slash', 'bad'),
  held: look('Held', 'debug-pause', 'info'),
  skipped: look('Skipped', 'dash', 'neutral'),
  unknown: look('Unknown', 'question', 'warning'),
};

export const TONE_ICONS: Record<Tone, string | undefined> = {
  good: 'check',
  bad: 'error',
  warning: 'warning',
  neutral: undefined,
};

export const ACTIONS: Record<Action, { label: string; icon: string }> = {
  trustKeys: { label: 'Trust Keys from a File…', icon: 'key' },
  trustCarriedKeys: { label: 'Review and Trust Its Keys…', icon: 'workspace-trusted' },
  trustThumbprint: { label: 'Paste a Thumbprint…', icon: 'clippy' },
  nameIssuer: { label: 'Name an Issuer…', icon: 'tag' },
  allowGaps: { label: 'This Is an Excerpt', icon: 'fold' },
  trustTime: { label: 'Trust a Time Source…', icon: 'history' },
  addFiles: { label: 'Add Files…', icon: 'new-file' },
  addResponses: { label: 'Add Responses…', icon: 'file-binary' },
  expectHead: { label: 'Expect Chain Head…', icon: 'pin' },
  exportReport: { label: 'Export Report…', icon: 'export' },
  exportCsv: { label: 'Export Calls Shown as CSV…', icon: 'table' },
  saveExcerpt: { label: 'Save Rows Shown as an Excerpt…', icon: 'save-as' },
  compareReport: { label: 'Compare with an Earlier Report…', icon: 'git-compare' },
  verifyAgain: { label: 'Verify Again', icon: 'refresh' },
  cancel: { label: 'Cancel', icon: 'stop-circle' },
  openAsText: { label: 'Open as Text', icon: 'go-to-file' },
};
