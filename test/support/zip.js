import { crc32, deflateRawSync } from 'node:zlib';

/** Little-endian numbers, each given as `[bytes, value]`. */
function fields(...pairs) {
  return Buffer.concat(
    pairs.map(([size, value]) => {
      const bytes = Buffer.alloc(size);
      bytes.writeUIntLE(value, 0, size);
      return bytes;
    }),
  );
}

/**
 * Each entry is `[name or header, content]`, as for `tarOf`. A header may give `stored`, `streamed` (sizes after the
 * data), `flags`, `method`, `mode` and `extra`, and faults: `localName`, `size`, `slack` after the data, and `unlisted`.
 */
export function zipOf(entries, { comment = '' } = {}) {
  const [body, list] = [[], []];
  let offset = 0;
  for (const [given, content = ''] of entries) {
    const header = typeof given === 'string' ? { name: given } : given;
    const { stored, streamed, mode = 0, extra = Buffer.alloc(0), slack = '' } = header;
    const { flags = streamed ? 8 : 0, method = stored ? 0 : 8 } = header;
    const bytes = Buffer.from(
      typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content),
    );
    const data = Buffer.concat([stored ? bytes : deflateRawSync(bytes), Buffer.from(slack)]);
    const [name, localName] = [header.name, header.localName ?? header.name].map((text) => Buffer.from(text));
    const kind = fields([2, 20], [2, flags], [2, method], [2, 0], [2, 0x21]);
    const sizes = fields([4, crc32(bytes)], [4, data.length], [4, header.size ?? bytes.length]);
    const local = Buffer.concat([
      ...[Buffer.from('PK\x03\x04'), kind, streamed ? Buffer.alloc(12) : sizes],
      ...[fields([2, localName.length], [2, extra.length]), localName, extra, data],
      ...(streamed ? [Buffer.from('PK\x07\x08'), sizes] : []),
    ]);
    const rest = fields([2, name.length], [2, extra.length], [6, 0], [2, 0], [2, mode], [4, offset]);
    if (!header.unlisted) list.push(Buffer.concat([Buffer.from('PK\x01\x02\x14\x03'), kind, sizes, rest, name, extra]));
    body.push(local);
    offset += local.length;
  }
  const directory = Buffer.concat(list);
  const end = fields(
    [4, 0],
    [2, list.length],
    [2, list.length],
    [4, directory.length],
    [4, offset],
    [2, comment.length],
  );
  return Buffer.concat([...body, directory, Buffer.from('PK\x05\x06'), end, Buffer.from(comment)]);
}
