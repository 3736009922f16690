// Writes the .vsix to the project's root.
import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { installDependencies } from './support/dependencies.mjs';
import { script } from './support/failure.mjs';

await script(async () => {
  installDependencies();
  const { packageExtension } = await import('./support/vsix.mjs');
  const vsix = await packageExtension();
  console.log(`Packaged ${basename(vsix)} (${Math.round(statSync(vsix).size / 1000)} kB).`);
});
