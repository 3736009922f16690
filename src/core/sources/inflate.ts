import { Readable } from 'node:stream';
import {
  constants,
  createGunzip,
  createInflateRaw,
  gunzipSync,
  inflateRawSync,
  type Zlib,
  type ZlibOptions,
} from 'node:zlib';
import { AFTER_THE_END } from './archive';
import { copiedChunksOf, isZeroFrom, readRange, type Extent, type Source } from './source';
import { damaged, throwUnlessDamage, type Layer, type Unpacking } from './unpacking';

const METHODS = {
  gzip: { atOnce: gunzipSync, streaming: createGunzip },
  deflate: { atOnce: inflateRawSync, streaming: createInflateRaw },
};

/** A stream takes longer to set up than this takes to inflate, and the result cannot pass about 16 MiB. */
const SMALL_BYTES = 16 * 1024;

/** `consumed` is how many of the packed bytes belonged to the compressed data. */
export type Inflated = { extent: Extent; consumed: number } | 'cut' | 'damaged';

export async function inflate(
  packed: Extent,
  method: keyof typeof METHODS,
  unpacking: Unpacking,
  options: ZlibOptions = {},
): Promise<Inflated> {
  const { atOnce, streaming } = METHODS[method];
  try {
    if (packed.size <= SMALL_BYTES) {
      // Node's types do not know that `info` changes the result.
      const result: unknown = atOnce(readRange(packed), { ...options, info: true });
      const { buffer, engine } = result as { buffer: Buffer; engine: Zlib };
      return { extent: await unpacking.keep([buffer]), consumed: engine.bytesWritten };
    }
    const engine = streaming({ ...options, chunkSize: 1024 * 1024 });
    const input = Readable.from(copiedChunksOf(packed), { highWaterMark: 1 });
    input.on('error', (error) => engine.destroy(error)).pipe(engine);
    const extent = await unpacking.keep(engine).finally(() => input.destroy());
    return { extent, consumed: engine.bytesWritten };
  } catch (error) {
    throwUnlessDamage(error);
    return (error as NodeJS.ErrnoException).code === 'Z_BUF_ERROR' ? 'cut' : 'damaged';
  }
}

/** A file that is cut short is right as far as it goes. Nothing of a damaged one is given: it would look altered. */
export async function openGzip(source: Source, unpacking: Unpacking): Promise<Layer> {
  const whole = await inflate(source, 'gzip', unpacking);
  if (typeof whole !== 'string') {
    const problem = isZeroFrom(source, whole.consumed) ? undefined : AFTER_THE_END;
    return { files: [{ extent: whole.extent }], problem };
  }
  const part = whole === 'cut' && (await inflate(source, 'gzip', unpacking, { finishFlush: constants.Z_SYNC_FLUSH }));
  const files = typeof part === 'object' && part.extent.size > 0 ? [{ extent: part.extent }] : [];
  return { files, problem: damaged('gzip file') };
}
