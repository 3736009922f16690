import { checkAnchors } from '../../../src/core/anchors/anchors';
import { readAuthorities, readBlockHeaders } from '../../../src/core/anchors/timeSources';

export const RECEIPT = Buffer.from('the committed bytes');
export const STAMPED = new Date('2026-03-01T12:00:00Z');
export const NOW = Date.parse('2027-01-01T00:00:00Z');

export const token = (value) => ({ type: 'rfc3161', value });
export const proof = (value) => ({ type: 'opentimestamps', value });

export const trusting = (...authorities) => ({
  authorities: authorities.flatMap(({ pem }) => readAuthorities(Buffer.from(pem))),
  headers: [],
});
export const supplying = (headers) => ({ authorities: [], headers: readBlockHeaders(JSON.stringify(headers)) });

/** `states` are those of the `anchor` checks, and `text` is every message. */
export function check(anchors, trust = trusting(), { committed = [RECEIPT], issuedAt, now = NOW } = {}) {
  const result = checkAnchors({ anchors, path: ['anchors'], committed: () => committed, issuedAt }, trust, now);
  return {
    ...result,
    time: result.provenTime?.time,
    states: result.checks.filter(({ code }) => code === 'anchor').map(({ state }) => state),
    text: result.checks.map(({ message }) => message).join('\n'),
  };
}

/** Replaces the first occurrence of some bytes inside a base64 value. */
export function replaceBytes(value, from, to) {
  const bytes = Buffer.from(value, 'base64');
  const at = bytes.indexOf(from);
  if (at < 0) throw new Error('The bytes to replace are not there');
  bytes.set(Buffer.from(to), at);
  return bytes.toString('base64');
}
