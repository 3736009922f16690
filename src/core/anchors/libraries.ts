/* eslint-disable @typescript-eslint/no-require-imports -- Only `require` is both lazy and synchronous. */

// These take longer to load than a receipt takes to verify, and only an RFC 3161 token needs them.
export const asn1 = () => require('asn1js') as typeof import('asn1js');
export const asn1Schema = () => require('@peculiar/asn1-schema') as typeof import('@peculiar/asn1-schema');
export const asn1X509 = () => require('@peculiar/asn1-x509') as typeof import('@peculiar/asn1-x509');
