import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { atExit } from './atExit.mjs';
import { Failure } from './failure.mjs';
import { findCodeServer } from './findCodeServer.mjs';
import { run } from './programs.mjs';

const LISTENING = /listening on (http:\/\/127\.0\.0\.1:\d+)/;
const START_TIMEOUT = 60_000;
const OFFLINE = ['--disable-telemetry', '--disable-update-check', '--disable-proxy'];

/**
 * Installs `vsix` in the folder `profile`, and serves that profile on a free port of 127.0.0.1.
 * Without a `password` there is no authentication, which suits only a test that ends in minutes.
 */
export async function startCodeServer({ vsix, profile, password, flags = [], environment = {} }) {
  const [program, ...command] = findCodeServer();
  const extensions = join(profile, 'extensions');
  const args = [...command, '--config', writeConfig(profile, password)];
  args.push('--user-data-dir', profile, '--extensions-dir', extensions);
  const env = { ...inheritedEnvironment(), EXTENSIONS_GALLERY: '{}', XDG_DATA_HOME: profile, ...environment };
  run(program, [...args, '--install-extension', vsix, '--force'], { label: 'code-server', env, stdio: 'pipe' });

  const server = spawn(program, [...args, '--bind-addr', '127.0.0.1:0', ...OFFLINE, ...flags], {
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const exited = once(server, 'exit');
  const end = groupEnder(server.pid);
  atExit(end);
  const stop = async () => {
    end();
    await exited;
  };
  try {
    return { origin: await originOf(server), extensions, exited, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

function writeConfig(profile, password) {
  const path = join(profile, 'config.yaml');
  mkdirSync(profile, { recursive: true });
  writeFileSync(path, password ? `auth: password\npassword: "${password}"\n` : 'auth: none\n', { mode: 0o600 });
  return path;
}

/** These would override the port or the password, or hand the work to the editor whose terminal this is. */
function inheritedEnvironment() {
  const overriding = /^(PORT$|(HASHED_)?PASSWORD$|CODE_SERVER_|VSCODE_)/;
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !overriding.test(name)));
}

/** The extension host and the file watcher are processes of their own. The id is used once: it can be reissued. */
function groupEnder(leader) {
  let ended = false;
  return () => {
    if (ended) return;
    ended = true;
    try {
      process.kill(-leader, 'SIGKILL');
    } catch (error) {
      if (error.code !== 'ESRCH') throw error;
    }
  };
}

function originOf(server) {
  return new Promise((resolve, reject) => {
    let log = '';
    const fail = () => reject(new Failure(`code-server did not start.\n${log}`));
    const read = (chunk) => {
      const origin = LISTENING.exec((log += chunk))?.[1];
      if (origin) resolve(origin);
    };
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    server.on('exit', fail);
    setTimeout(fail, START_TIMEOUT).unref();
  });
}

/** The address of a workbench that shows `folder`. `payload` holds what desktop VS Code takes as arguments. */
export function workbenchUrl(origin, folder, payload = {}) {
  const entries = Object.entries(payload);
  const query = entries.length > 0 ? `&payload=${encodeURIComponent(JSON.stringify(entries))}` : '';
  return `${origin}/?folder=${encodeURIComponent(folder)}${query}`;
}

export const remoteUri = (origin, path) =>
  `vscode-remote://${new URL(origin).host}${path.split('/').map(encodeURIComponent).join('/')}`;
