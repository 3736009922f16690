// Stands in for @oqs/liboqs-js in the bundle. The package finds its WebAssembly by a computed path, which a bundler
// cannot follow, so this joins its ML-DSA-65 class to that one module. Neither is changed.
import instantiate from '../../node_modules/@oqs/liboqs-js/dist/ml-dsa-65.min.js';
import { MLDSA65 } from '../../node_modules/@oqs/liboqs-js/src/algorithms/sig/ml-dsa/ml-dsa-65.js';

const NAME = 'ML-DSA-65';

export async function createMLDSA65() {
  const library = await instantiate();
  library._OQS_init();
  const name = library._malloc(NAME.length + 1);
  library.stringToUTF8(NAME, name, NAME.length + 1);
  return new MLDSA65(library, library._OQS_SIG_new(name));
}
