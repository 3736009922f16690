// The reference for `match`: the digest of a JSON file's canonical form, or of any other file's bytes.
//   node test/bench/digestBaseline.mjs FILE
import { createHash } from 'node:crypto';
import { createReadStream, readFileSync } from 'node:fs';
import canonicalize from 'canonicalize';

const [path] = process.argv.slice(2);
const hash = createHash('sha256');
if (path.endsWith('.json')) hash.update(canonicalize(JSON.parse(readFileSync(path, 'utf8'))));
else for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20 })) hash.update(chunk);
console.log(`sha256:${hash.digest('hex')}`);
