// Built as a file of its own. Most runs meet no timestamp token and no archive, and should not compile these.
module.exports = {
  asn1js: () => require('asn1js'),
  '@peculiar/asn1-schema': () => require('@peculiar/asn1-schema'),
  '@peculiar/asn1-x509': () => require('@peculiar/asn1-x509'),
  'csv-stringify/sync': () => require('csv-stringify/sync'),
  'tar-stream': () => require('tar-stream'),
  yauzl: () => require('yauzl'),
};
