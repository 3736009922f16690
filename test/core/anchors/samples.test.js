import { createHash, X509Certificate } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { readAuthorities, readBlockHeaders } from '../../../src/core/anchors/timeSources';
import { rfc8785 } from '../../../src/core/json/canonical';
import { hasSamples, sampleJson, sampleText } from '../../support/samples.js';
import { check, replaceBytes, token, trusting } from './support.js';

const ANCHORED = 'asqav/asqav-24-anchor-block-hash-prod';
const envelopeOf = ({ payload, signature }) => rfc8785({ payload, signature });
const checkReceipt = (receipt, trust, anchors = receipt.anchors) =>
  check(anchors, trust, { committed: [envelopeOf(receipt)] });

describe.skipIf(!hasSamples)('asqav-24', () => {
  const receipt = () => sampleJson(ANCHORED, 'receipt.json');
  const authorities = () => readAuthorities(Buffer.from(sampleText(ANCHORED, 'tsa_certs.pem')));
  const headers = () => readBlockHeaders(sampleText(ANCHORED, 'bitcoin_headers.json'));
  const trust = () => ({ authorities: authorities(), headers: headers() });

  test('proves the earlier of its two times', () => {
    expect(checkReceipt(receipt(), trust())).toMatchObject({
      states: ['pass', 'pass'],
      provenTime: { time: Date.parse('2026-09-04T08:01:16Z'), by: 'the timestamp authority “tsa.izenpe.com”' },
    });
  });

  test('proves block 965451 with the header alone', () => {
    expect(checkReceipt(receipt(), { authorities: [], headers: headers() })).toMatchObject({
      states: ['note', 'pass'],
      provenTime: { time: Date.parse('2026-09-04T08:31:02Z'), by: 'Bitcoin block 965451' },
    });
  });

  test.each([
    ['the CA', 0],
    ['the signer', 1],
  ])('proves its time when only %s is pinned', (_, index) => {
    const { time } = checkReceipt(receipt(), { authorities: [authorities()[index]], headers: [] });
    expect(time).toBe(Date.parse('2026-09-04T08:01:16Z'));
  });

  test('proves nothing without trust, and says what to supply', () => {
    const { states, time, checks } = checkReceipt(receipt(), trusting());
    expect([states, time]).toEqual([['note', 'note'], undefined]);
    expect(checks.at(-1)).toMatchObject({ code: 'proven_time', state: 'note' });
    expect(checks.at(-1).message).toMatch(/issuer’s claim.*CN=tsa\.izenpe\.com.*block 965451/);
  });

  test('fails when backdated, with or without trust', () => {
    const backdated = [token(replaceBytes(receipt().anchors[0].value, '20260904080116Z', '20260903080116Z'))];
    for (const each of [trust(), trusting()]) {
      expect(checkReceipt(receipt(), each, backdated)).toMatchObject({ states: ['fail'], time: undefined });
    }
  });

  test('fails on another receipt', () => {
    const other = sampleJson('asqav/asqav-06-mldsa65-payload-prod/receipt.json');
    expect(checkReceipt(other, trust(), receipt().anchors)).toMatchObject({
      states: ['fail', 'fail'],
      time: undefined,
    });
  });

  test('proves no other time, whichever byte of the token changes', () => {
    const [original, pinned] = [receipt(), trust()];
    const committed = [envelopeOf(original)];
    const bytes = Buffer.from(original.anchors[0].value, 'base64');
    // Bytes inside the carried certificates cost a decoding each, so those are only sampled.
    for (let at = 0; at < bytes.length; at += at > 220 && at < 3900 ? 37 : 1) {
      const mutant = Buffer.from(bytes);
      mutant[at] ^= 1;
      const { time } = check([token(mutant.toString('base64'))], pinned, { committed });
      expect([undefined, Date.parse('2026-09-04T08:01:16Z')]).toContain(time);
    }
  });

  test('reads the certificates as OpenSSL does', () => {
    for (const { pem, fingerprint } of authorities()) {
      expect(fingerprint).toBe(createHash('sha256').update(new X509Certificate(pem).raw).digest('hex'));
    }
  });
});

describe.skipIf(!hasSamples)('other production anchors', () => {
  test('asqav-06’s token, which carries no certificate, is a note', () => {
    const result = checkReceipt(sampleJson('asqav/asqav-06-mldsa65-payload-prod/receipt.json'), trusting());
    expect(result).toMatchObject({ states: ['note', 'note'], time: undefined });
    expect(result.text).toMatch(/commits to this receipt, but the certificate.*\n.*commits to this receipt.*pending/);
  });

  test('each anchor of the real pack is pending, and commits to its own entry only', () => {
    const { receipts } = sampleJson('asqav/audit-pack-2026-10-11/pack.json');
    for (const entry of receipts) {
      const committed = [entry.payload ? envelopeOf(entry) : Buffer.from(entry.message_b64, 'base64')];
      for (const other of receipts) {
        const { states, text } = check(other.anchors, trusting(), { committed });
        expect(states).toEqual([other === entry ? 'note' : 'fail']);
        expect(text).toMatch(other === entry ? /pending/ : /other bytes/);
      }
    }
  });
});
