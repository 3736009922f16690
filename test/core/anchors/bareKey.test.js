import { createPublicKey } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { createAuthority } from '../../../scripts/mint/timestamps';
import { readAuthorities } from '../../../src/core/anchors/timeSources';
import { check, RECEIPT, replaceBytes, STAMPED, token, trusting } from './support.js';

const pemOf = ({ signer }) =>
  createPublicKey({ key: signer.publicKey, format: 'der', type: 'spki' }).export({ type: 'spki', format: 'pem' });

describe.each(['ecdsa', 'ed25519', 'rsa'])('an authority’s bare %s key', (signer) => {
  const authority = createAuthority('Clock', { signer });
  const trust = trusting({ pem: pemOf(authority) });

  test.each([{}, { certificates: [] }, { certificates: [], signedAttributes: false }])(
    'proves a time: %j',
    (options) => {
      const value = authority.stamp(RECEIPT, STAMPED, options);
      expect(check([token(value)], trust)).toMatchObject({ states: ['pass'], time: STAMPED.getTime() });
      expect(check([token(replaceBytes(value, '20260301', '20250301'))], trust).time).toBeUndefined();
    },
  );

  test('neither proves nor accuses another authority’s token', () => {
    const value = createAuthority('Clock', { signer }).stamp(RECEIPT, STAMPED, { certificates: [] });
    expect(check([token(value)], trust)).toMatchObject({ states: ['note'], time: undefined });
  });

  test('is the same in DER, and is passed over beside a certificate', () => {
    expect(readAuthorities(authority.signer.publicKey)).toEqual(trust.authorities);
    expect(trusting({ pem: pemOf(authority) + authority.pem })).toEqual(trusting(authority));
  });
});
