// Verifies the sample pack in the terminal, then opens it in VS Code.
import { installDependencies } from './support/dependencies.mjs';
import { script } from './support/failure.mjs';
import { inRoot, ROOT, SAMPLE } from './support/paths.mjs';
import { findOnPath, run } from './support/programs.mjs';

await script(async () => {
  installDependencies();
  const { build } = await import('./support/bundle.mjs');
  await build();

  const verify = ['verify', SAMPLE.pack, '--keys', SAMPLE.keys, '--tsa', SAMPLE.authority];
  run(process.execPath, [inRoot('dist/cli.js'), ...verify], { label: 'Verifying the sample' });

  const code = findOnPath('code');
  if (code) {
    console.log('\nOpening the sample in VS Code…');
    run(code, ['--new-window', `--extensionDevelopmentPath=${ROOT}`, SAMPLE.folder, SAMPLE.pack]);
  } else {
    console.log('\nVS Code (`code`) is not on the PATH. To see the editor in a browser, run: npm run serve');
  }
});
