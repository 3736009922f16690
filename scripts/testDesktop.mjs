// Runs the extension-host suite in desktop VS Code, which is downloaded to .vscode-test on first use.
import { installDependencies } from './support/dependencies.mjs';
import { Failure, script } from './support/failure.mjs';
import { HOST_SUITE, ROOT } from './support/paths.mjs';
import { copyOfSample, temporaryFolder } from './support/temporary.mjs';

await script(async () => {
  installDependencies();
  const { build } = await import('./support/bundle.mjs');
  const { runTests } = await import('@vscode/test-electron');
  await build();

  // Inherited from VS Code's own processes, this would start the download as plain Node.
  delete process.env.ELECTRON_RUN_AS_NODE;
  await runTests({
    extensionDevelopmentPath: ROOT,
    extensionTestsPath: HOST_SUITE,
    launchArgs: [copyOfSample(), '--disable-extensions', `--user-data-dir=${temporaryFolder()}`],
  }).catch((error) => {
    throw new Failure(`The desktop tests failed: ${error.message ?? error}`);
  });
});
