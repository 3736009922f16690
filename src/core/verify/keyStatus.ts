import { firstIndex, getOrAdd } from '../collections';
import { isWithdrawn, type PublicKey } from '../keys/key';
import { cite } from '../text/visible';
import { formatTime, parseTime } from '../time';
import { fail, isProblem, pass, unchecked, type Check } from '../model/verdict';
import type { Signer } from './signer';

export interface Times {
  /** The signer's own word. */
  claimed?: number;
  proven?: number;
  /** `claimed` is only a time that the signing cannot have come before. */
  isEarliest?: boolean;
}

const ACTIVE = pass('key_status', 'No key file at hand withdraws the key.');
const WITHDRAWN_ELSEWHERE = unchecked(
  'key_status',
  'A key file in or beside the evidence withdraws this key, though the one you trust does not.',
);
const IN_MANIFEST = unchecked('key_status', 'The pack’s revocation manifest mentions this key or its agent.');
const NO_STATUS = 'Its key file does not say what the key’s status is.';
const KNOWN_STATUSES = [undefined, 'active', 'rotated', 'retired', 'revoked', 'suspended'];
const IN_WINDOW = pass('key_window', 'Its claimed time lies within the key’s validity.');

/**
 * `checkKeyStatus` for the many receipts of one signer, which share its lists. The result depends only on where the
 * times fall among the dates in the key's descriptions, so each such place is judged once.
 */
export function keyStatusOf(signer: Signer, revoked: ReadonlySet<string>): (times: Times) => Check[] {
  const { deciding = [], others = [] } = signer.records ?? {};
  const written = [...deciding, ...others].flatMap((key) => [key.revokedAt, key.validFrom, key.validUntil]);
  const dates = [...new Set(written)].flatMap((date) => parseTime(date) ?? []).sort((a, b) => a - b);
  const placeOf = (time: number | undefined, isPassed: (date: number, time: number) => boolean): number =>
    time === undefined ? -1 : firstIndex(dates, (date) => !isPassed(date, time));
  const known = new Map<string, Check[]>();
  return (times) => {
    const claimed = placeOf(times.claimed, (date, time) => date <= time);
    const proven = placeOf(times.proven, (date, time) => date < time);
    return getOrAdd(known, `${claimed} ${proven} ${times.isEarliest}`, () => checkKeyStatus(signer, times, revoked));
  };
}

/** The stricter status wins. `revoked` holds the names that a pack's revocation manifest mentions. */
export function checkKeyStatus({ records, isTrusted }: Signer, times: Times, revoked: ReadonlySet<string>): Check[] {
  if (!records) return [];
  const { deciding, others } = records;
  const found = deciding.map((key) => checkStatus(key, times));
  // Anyone can write a file that revokes a key, so one from the evidence raises a doubt and proves nothing.
  if (others.some((key) => isWithdrawn(key) && isProblem(checkStatus(key, times)))) found.push(WITHDRAWN_ELSEWHERE);
  const isInManifest =
    revoked.size > 0 && [...deciding, ...others].some((key) => !isWithdrawn(key) && isListed(key, revoked));
  if (isInManifest && !deciding.some(isWithdrawn)) found.push(IN_MANIFEST);
  const status =
    found.find((check) => check.state === 'fail') ?? found.find(isProblem) ?? found.find((check) => check !== ACTIVE);
  const windows = deciding.flatMap((key) => checkWindow(key, times) ?? []);
  const window = (isTrusted ? windows.find(isProblem) : windows.find((check) => !isProblem(check))) ?? windows[0];
  return window ? [status ?? ACTIVE, window] : [status ?? ACTIVE];
}

function isListed({ kid, thumbprint, agent }: PublicKey, names: ReadonlySet<string>): boolean {
  return [kid, thumbprint, agent].some((name) => name !== undefined && names.has(name));
}

function checkStatus(key: PublicKey, { claimed, proven }: Times): Check {
  const { status, revokedAt, revocationReason } = key;
  if (status === 'compromised' || revocationReason === 'compromised') {
    return fail('key_status', 'The key is compromised, so anyone may have signed with it.');
  }
  const isKnown = KNOWN_STATUSES.includes(status);
  const unknown = (): Check =>
    unchecked('key_status', status === 'unknown' ? NO_STATUS : `The key’s status is ${cite(status)}.`);
  if (revokedAt === undefined && !isKnown) return unknown();
  if (!isWithdrawn(key)) return ACTIVE;
  const verb = status === 'suspended' ? 'suspended' : 'revoked';
  if (revokedAt === undefined)
    return unchecked('key_status', `The key is ${verb}, and its key file does not say since when.`);
  const since = parseTime(revokedAt);
  if (since === undefined)
    return fail('key_status', `The key is ${verb}, at a time that cannot be read: ${cite(revokedAt)}.`);
  const when = `The key was ${verb} at ${formatTime(since)}`;
  if (claimed !== undefined && since <= claimed) return fail('key_status', `${when}, before this was signed.`);
  if (!isKnown) return unknown();
  if (proven !== undefined && proven <= since) return pass('key_status', `${when}, and this is proved to be older.`);
  const advice = 'Trust the timestamp authority, or supply the Bitcoin block header, that proves its time.';
  return unchecked(
    'key_status',
    `${when}, and only the signer’s own clock says that this is older.`,
    undefined,
    advice,
  );
}

function checkWindow({ validFrom, validUntil }: PublicKey, { claimed, isEarliest }: Times): Check | undefined {
  if (validFrom === undefined && validUntil === undefined) return undefined;
  const from = validFrom === undefined ? -Infinity : parseTime(validFrom);
  const until = validUntil === undefined ? Infinity : parseTime(validUntil);
  if (claimed === undefined || from === undefined || until === undefined) {
    return unchecked('key_window', 'The key is valid for a limited time, and the times cannot be compared.');
  }
  if (claimed < from && !isEarliest)
    return fail('key_window', `It was issued before the key became valid at ${formatTime(from)}.`);
  if (claimed >= until)
    return fail('key_window', `It was issued after the key ceased to be valid at ${formatTime(until)}.`);
  return IN_WINDOW;
}
