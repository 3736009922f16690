import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { version } from '../../package.json';
import { Inspector } from '../core/inspection/inspector';
import { Pool } from '../core/inspection/pool';
import { InputError } from '../core/limits';
import { acceptPipes } from '../core/sources/pipes';
import { cite, visible } from '../core/text/visible';
import { digest } from './digest';
import { explain, readExplained } from './explain';
import { match, matchDigest, namesDigest } from './match';
import { misuse, readOptions, trustOf, USAGE } from './options';
import { replay } from './replay';
import { print, withProgress } from './terminal';
import { timeline } from './timeline';
import { verify } from './verify';

const COMMANDS = new Map(Object.entries({ verify, match, timeline, explain, replay }));
const UNUSABLE = 3;

async function main(args: string[]): Promise<number> {
  const options = readOptions(args);
  const { command, paths, heads } = options;
  if (options.help || options.version) {
    await print([options.help ? USAGE : version, '\n']);
    return 0;
  }
  if (command === 'digest') return digest(options);
  const run = COMMANDS.get(command ?? '');
  if (!run) throw command === undefined ? new InputError(USAGE) : misuse(`There is no command ${cite(command)}.`);
  if (run === match && paths.length !== 2) throw misuse('match takes a receipt or pack, and then a response.');
  if (run === match && namesDigest(options)) return matchDigest(options);
  if (paths.length === 0 && run !== explain) throw misuse(`${command} takes at least one path.`);

  const inputs = (run === match ? paths.slice(0, 1) : paths).map((path) => ({ path }));
  const request = {
    inputs,
    heads,
    // A replay's policy is the new one. The recorded one is still looked for.
    policies: run === replay ? undefined : options.policy,
    allowGaps: options['allow-gaps'],
    baseline: options.baseline === undefined ? undefined : { path: options.baseline },
    responses: options.responses?.map((path) => ({ path })),
    ...(run === explain && (await readExplained(paths))),
  };
  const trust = trustOf(options);
  const absent = options.responses?.find((path) => path !== '-' && !existsSync(path));
  if (absent !== undefined) throw new InputError(`${visible(absent)} cannot be read: it does not exist.`);
  const pool = new Pool(join(__dirname, 'worker.js'));
  const inspection = await withProgress((onProgress) => new Inspector(pool).inspect(request, trust, { onProgress }));
  pool.endIdleThreads();
  return run(inspection, options);
}

// Until the work is done, nothing may look like success.
process.exitCode = UNUSABLE;
// `print` deals with a write that fails.
process.stdout.on('error', () => undefined);
acceptPipes();

main(process.argv.slice(2)).then(
  (code) => (process.exitCode = code),
  (error: unknown) => {
    const message =
      error instanceof InputError ? error.message : `Receipt Inspector failed: ${visible(String(error), 300)}`;
    process.stderr.write(`${message}\n`, () => process.exit(UNUSABLE));
  },
);
