import { labelOf, responseFrom } from '../core/intake/inputs';
import { InputError } from '../core/limits';
import { safeJson } from '../core/report/json';
import { conformingDigest, type ConformingDigest } from '../core/responses/canonicalText';
import { JSON_STRING } from '../core/responses/textForms';
import { causeOf } from '../core/sources/source';
import { visible } from '../core/text/visible';
import { misuse, type Options } from './options';
import { print } from './terminal';

/** Standard output holds the digest or the bytes alone, so that a script can take it as it is. */
export async function digest({ paths: [path, ...others], canonical, json }: Options): Promise<number> {
  if (path === undefined || others.length > 0) throw misuse('digest takes one file.');
  if (canonical && json) throw misuse('--canonical prints bytes, so it cannot go with --json.');
  const { digest, form, loss, variants, text } = digestOfFile(path);
  const prefixed = variants.map((variant) => ({ ...variant, digest: `sha256:${variant.digest}` }));
  if (json) {
    await print([safeJson({ digest: `sha256:${digest}`, form, loss: loss ?? null, variants: prefixed }), '\n']);
  } else {
    if (canonical && !text) throw new InputError(`${labelOf({ path })} is not text, so its own bytes are hashed.`);
    await print(canonical && text ? forOutput(text) : [`sha256:${digest}\n`]);
    const notes = [
      ...(loss ? [loss] : []),
      ...(text ? [] : ['The file is not text, so this is the digest of its raw bytes.']),
      ...(form === JSON_STRING ? ['The file is not JSON, so its text was hashed as a JSON string.'] : []),
      ...prefixed.map((variant) => `As ${variant.form}, it is ${variant.digest}.`),
    ];
    for (const note of notes) process.stderr.write(`${note}\n`);
  }
  return loss ? 2 : 0;
}

function digestOfFile(path: string): ConformingDigest {
  const source = responseFrom({ path });
  try {
    return conformingDigest(source);
  } catch (error) {
    throw new InputError(`${labelOf(source)} has no digest: ${causeOf(error)}.`);
  }
}

/** A terminal would obey some characters that canonical JSON leaves unescaped. A pipe or file gets the exact bytes. */
function* forOutput(pieces: Iterable<string>): Generator<string> {
  if (!process.stdout.isTTY) return yield* pieces;
  for (const piece of pieces) yield visible(piece);
  yield '\n';
}
