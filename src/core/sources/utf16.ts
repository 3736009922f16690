import { decoderFor } from '../bytes';
import { chunksOf, readRange, type Source } from './source';
import { throwUnlessDamage, type Layer, type Unpacking } from './unpacking';

/** In PowerShell, `Add-Content` after `>` does this. Read as UTF-16, the added receipts would pass for Chinese text. */
const SINGLE_BYTE_JSON = /\{\s*"\w{3,}"\s*:/;

export async function openUtf16(source: Source, unpacking: Unpacking): Promise<Layer> {
  try {
    return { files: [{ extent: await unpacking.keep(asUtf8(source)) }] };
  } catch (error) {
    throwUnlessDamage(error);
    return { files: [], problem: 'it starts as UTF-16 text, but part of it is cut short or in another encoding' };
  }
}

function* asUtf8(source: Source): Generator<Buffer> {
  const decoder = decoderFor(readRange(source, 0, 2));
  for (const chunk of chunksOf(source)) {
    if (SINGLE_BYTE_JSON.test(chunk.toString('latin1'))) throw new TypeError('Mixed encodings');
    yield Buffer.from(decoder.decode(chunk, { stream: true }));
  }
  yield Buffer.from(decoder.decode());
}
