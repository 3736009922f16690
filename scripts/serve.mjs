// Serves the extension in code-server. Usage: npm run serve [-- FOLDER]. The default is a copy of the sample.
import { randomBytes } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { startCodeServer, workbenchUrl } from './support/codeServer.mjs';
import { installDependencies } from './support/dependencies.mjs';
import { Failure, script } from './support/failure.mjs';
import { inRoot } from './support/paths.mjs';
import { copyOfSample, temporaryFolder } from './support/temporary.mjs';

function chosenFolder(argument) {
  // npm starts scripts in the project's root, and records where the user was.
  const folder = resolve(process.env.INIT_CWD ?? '.', argument);
  if (!existsSync(folder) || !statSync(folder).isDirectory()) throw new Failure(`${folder} is not a folder.`);
  return folder;
}

await script(async () => {
  const folder = process.argv[2] ? chosenFolder(process.argv[2]) : copyOfSample();
  installDependencies();
  const { packageExtension } = await import('./support/vsix.mjs');
  const vsix = await packageExtension(temporaryFolder());

  // The workbench has a terminal, and other users of this computer can reach the port.
  const password = randomBytes(12).toString('hex');
  const server = await startCodeServer({ vsix, profile: inRoot('.cache/code-server-profile'), password });
  console.log(`Open      ${workbenchUrl(server.origin, folder)}\nPassword  ${password}\n\nPress Ctrl+C to stop.`);
  await server.exited;
  throw new Failure('code-server stopped.');
});
