// Lint, types and every test that needs only Node. Arguments go to vitest.
import { installDependencies } from './support/dependencies.mjs';
import { script } from './support/failure.mjs';
import { npm, tool } from './support/programs.mjs';

await script(() => {
  installDependencies();
  for (const step of ['build', 'lint', 'types']) npm(['run', step], { label: `npm run ${step}` });
  tool('vitest', ['run', ...process.argv.slice(2)]);
});
