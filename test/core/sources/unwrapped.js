import { Pace } from '../../../src/core/pace';
import { readRange } from '../../../src/core/sources/source';
import { Unwrapper } from '../../../src/core/sources/unwrap';
import { sourceOf } from './memory';

/** What a file named `x` holds: `contents` as `[name, text]`, and `problems` as "name: clause". */
export async function unwrapped(bytes, signal) {
  const unwrapper = new Unwrapper();
  try {
    const { files, links } = await unwrapper.unwrap(sourceOf(bytes, 'x'), new Pace(signal));
    return {
      contents: files.filter(({ problem }) => !problem).map((file) => [file.name, readRange(file).toString()]),
      problems: files.filter(({ problem }) => problem).map(({ name, problem }) => `${name}: ${problem}`),
      links,
    };
  } finally {
    unwrapper.close();
  }
}
