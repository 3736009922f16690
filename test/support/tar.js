import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { pack } from 'tar-stream';

/** Each entry is `[name or header, content]`. Content that is not text or bytes is written as JSON. */
export async function tarOf(entries, { gzip = false } = {}) {
  const archive = pack();
  for (const [header, content = ''] of entries) {
    const bytes = typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content);
    archive.entry(typeof header === 'string' ? { name: header } : header, bytes);
  }
  archive.finalize();
  const bytes = await buffer(archive);
  return gzip ? gzipSync(bytes) : bytes;
}
