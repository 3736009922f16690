// Tests the packaged extension in code-server. Arguments go to vitest, and leave out the extension-host suite.
import { installDependencies } from './support/dependencies.mjs';
import { script } from './support/failure.mjs';
import { tool } from './support/programs.mjs';

await script(async () => {
  installDependencies();
  const { packageExtension } = await import('./support/vsix.mjs');
  const { runHostSuite } = await import('../test/editor/support/runHostSuite.mjs');
  const args = process.argv.slice(2);

  const vsix = await packageExtension();
  if (args.length === 0) await runHostSuite({ vsix });
  tool('vitest', ['run', '--config', 'test/editor/vitest.config.mjs', ...args], {
    env: { ...process.env, EDITOR_TEST_VSIX: vsix },
  });
});
