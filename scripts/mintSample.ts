// Rewrites media/sample. Run it with `npx tsx scripts/mintSample.ts`.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { mintGateway } from './mint/sample/gateway';
import { mintPack } from './mint/sample/receipts';
import { prettyJson } from './mint/sample/responses';
import { mintRun } from './mint/sample/run';
import { REFUND_ARGUMENTS, story } from './mint/sample/story';

const FOLDER = fileURLToPath(new URL('../media/sample', import.meta.url));

const README = `Everything here is made up: the company, its agents, the run, the gateway's log and the timestamp authority.
The signing keys are public and prove nothing, and one response was altered after signing, on purpose.
\`npx tsx scripts/mintSample.ts\` mints this folder again, with a new timestamp authority each time.
`;

function write(name: string, content: string): void {
  const path = join(FOLDER, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

const run = mintRun();
const actions = story(run);
const { pack, keys, planner, authorityPem } = mintPack(actions);

rmSync(FOLDER, { recursive: true, force: true });
write('README.md', README);
write('sample.audit-pack.json', prettyJson(pack));
write('keys.jwks.json', prettyJson(keys));
write('timestamp-authority.pem', authorityPem);
write('arguments.json', prettyJson(REFUND_ARGUMENTS));
write('run/run-detail.json', prettyJson(run.detail));
write('run/scans.json', prettyJson(run.scans));
for (const [name, content] of Object.entries(mintGateway(planner))) write(`gateway/${name}`, content);
for (const { outcome } of actions) {
  if ('response' in outcome) write(`responses/${outcome.response.file}`, outcome.response.content);
}
console.log(`Wrote ${FOLDER}`);
