import { fileURLToPath } from 'node:url';
import { checksOf } from '../../src/core/model/evidence';
import { Inspector } from '../../src/core/inspection/inspector';
import { readTrustFile } from '../../src/core/intake/trustFiles';
import { readKeyFile } from '../../src/core/intake/carriedKeys';
import { isProblem } from '../../src/core/model/verdict';

export const built = (name) => fileURLToPath(new URL(`../../dist/${name}`, import.meta.url));

/** Each of `keys` is the path of a key file, or a key file's value. */
export function trustIn({ keys = [], authorities = [], headers = [] } = {}) {
  const read = (file) => (typeof file === 'string' ? readTrustFile(file, 'keys') : readKeyFile(JSON.stringify(file)));
  return { keys: keys.flatMap(read), authorities, headers };
}

/** Each file is a path, `{ text }`, or a value to be read as JSON. */
export async function inspect(files, { responses, heads, baseline, allowGaps, pool, ...trust } = {}) {
  const inputOf = (file, index) =>
    typeof file === 'string'
      ? { path: file }
      : { name: `file${index + 1}.json`, text: file.text ?? JSON.stringify(file) };
  const inspector = new Inspector(pool);
  try {
    return await inspector.inspect(
      {
        inputs: files.map(inputOf),
        responses: responses?.map(inputOf),
        baseline: baseline && inputOf(baseline),
        heads,
        allowGaps,
      },
      trustIn(trust),
    );
  } finally {
    inspector.close();
  }
}

/** As "state code", for a receipt or for the whole. */
export function problemsOf(subject) {
  const checks = subject.entries ? subject.checks : checksOf(subject);
  return checks.filter(isProblem).map(({ state, code }) => `${state} ${code}`);
}

export const verdictsOf = ({ entries }) => entries.map(({ verdict }) => verdict);
