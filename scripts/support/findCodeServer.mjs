import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { Failure } from './failure.mjs';
import { findOnPath, run } from './programs.mjs';

const CACHE = join(homedir(), '.cache', 'receipt-inspector', 'code-server');
/** The editor tests know this version's markup, so a new release must not arrive unasked. */
const PACKAGE = 'code-server=4.114';

/** The words of a command that runs code-server, which is installed first if need be. */
export function findCodeServer() {
  if (process.platform === 'win32') {
    throw new Failure('code-server does not run on Windows. Use WSL, or `npm start` and `npm run test:desktop`.');
  }
  const launcher = findOnPath('code-server');
  if (launcher) return condaCommand(dirname(dirname(realpathSync(launcher)))) ?? [launcher];
  return condaCommand(CACHE) ?? install();
}

/** conda-forge's launcher splits arguments at spaces, and takes whichever Node is on the PATH. */
function condaCommand(prefix) {
  const command = [join(prefix, 'bin/node'), join(prefix, 'share/code-server/out/node/entry.js')];
  return command.every(existsSync) ? command : undefined;
}

function install() {
  const micromamba = findOnPath('micromamba');
  if (!micromamba) {
    throw new Failure(
      'code-server was not found. Put it on the PATH, or install micromamba and this script will fetch it.',
    );
  }
  console.log(`Installing code-server in ${CACHE}…`);
  run(micromamba, ['create', '-y', '--quiet', '-p', CACHE, '--override-channels', '-c', 'conda-forge', PACKAGE]);
  const command = condaCommand(CACHE);
  if (!command) throw new Failure(`micromamba left no code-server in ${CACHE}. Delete that folder and try again.`);
  return command;
}
