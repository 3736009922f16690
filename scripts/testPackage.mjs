// Tests what is shipped: the .vsix and the installed command line. Arguments go to vitest.
import { installDependencies } from './support/dependencies.mjs';
import { script } from './support/failure.mjs';
import { tool } from './support/programs.mjs';

await script(() => {
  installDependencies();
  tool('vitest', ['run', '--config', 'test/package/vitest.config.mjs', ...process.argv.slice(2)]);
});
