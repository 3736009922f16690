import { pipeline } from 'node:stream/promises';
import { extract, type Header } from 'tar-stream';
import { AFTER_THE_END, Catalogue, tidied, unpacksDifferently, type EntryKind } from './archive';
import { copiedChunksOf, isZeroFrom, Reader, type Source } from './source';
import { damaged, throwUnlessDamage, type Layer, type Unpacking } from './unpacking';

const BLOCK = 512;
const KINDS: Partial<Record<string, EntryKind>> = {
  file: 'file',
  directory: 'folder',
  symlink: 'link',
  link: 'link',
};

/** Lists a tar archive. Its files are read where they lie in it, so nothing is copied. */
export async function openTar(source: Source, unpacking: Unpacking): Promise<Layer> {
  const catalogue = new Catalogue(unpacking);
  const reader = new Reader(source);
  const entries = extract();
  // tar-stream is built on streamx, which works with Node's streams but has types of its own.
  const fed = pipeline(paced(source, unpacking), entries as unknown as NodeJS.WritableStream).catch(
    (error: unknown) => error,
  );
  let end = 0;
  let isWhole = true;
  try {
    for await (const entry of entries) {
      const { name, size = 0 } = entry.header;
      const kind = KINDS[entry.header.type ?? ''] ?? 'other';
      const start = entry.offset + BLOCK;
      // tar-stream reads on past the block of zeros at which tar stops.
      if (!reader.read(end, end + BLOCK).some(Boolean)) catalogue.refuse(AFTER_THE_END);
      else if ((size > 0 && kind !== 'file') || !arePlainHeaders(reader, end, entry.offset))
        catalogue.refuse(unpacksDifferently(name));
      end = start + (kind === 'folder' ? 0 : padded(size));
      if (!isRepeatOfItself(entry.header) && catalogue.list(name, kind) && start + size <= source.size)
        catalogue.addFile(name, { store: source.store, offset: source.offset + start, size });
      entry.resume();
    }
  } catch (error) {
    throwUnlessDamage(error);
    isWhole = false;
  } finally {
    entries.destroy();
    reader.close();
  }
  throwUnlessDamage(await fed);
  const hasEnd = end + BLOCK <= source.size && isZeroFrom({ ...source, size: end + BLOCK }, end);
  if (hasEnd && !isZeroFrom(source, end)) catalogue.refuse(AFTER_THE_END);
  if (!hasEnd || !isWhole) catalogue.refuse(damaged('tar archive'));
  return catalogue.finish();
}

async function* paced(source: Source, { pace }: Unpacking): AsyncGenerator<Buffer> {
  for (const chunk of copiedChunksOf(source)) {
    if (pace.due) await pace.rest();
    yield chunk;
  }
}

function padded(size: number): number {
  return Math.ceil(size / BLOCK) * BLOCK;
}

/** A hard link to its own name is how tar writes a file that it was given twice. */
function isRepeatOfItself({ type, name = '', linkname }: Partial<Header>): boolean {
  return type === 'link' && tidied(linkname ?? '') === tidied(name);
}

/**
 * The types of the headers that may lead up to an entry: one for the whole archive, and then either one extended
 * header or GNU's long names. Tools disagree on which of any more would win.
 */
const PLAIN_RUN = /^g?(x|K?L?|LK)$/;
const HARMLESS_KEYWORD =
  /^([acm]time|[ug]id|[ug]name|comment|hdrcharset|SCHILY\.(dev|ino|nlink|fflags|(xattr|acl)\..*)|(LIBARCHIVE\.(creationtime|xattr\..*))|(RHT|MSWINDOWS)\..*)=/s;
const PLACING_KEYWORD = /^((link)?path=.+|size=\d+)\n$/s;

/** tar-stream does not tell which headers it merged into an entry, and forgives flaws at which other tools turn off. */
function arePlainHeaders(reader: Reader, from: number, entryAt: number): boolean {
  let types = '';
  for (let at = from; at <= entryAt && PLAIN_RUN.test(types);) {
    const header = reader.read(at, at + BLOCK).toString('latin1');
    const [sizeField, type] = [header.slice(124, 136), header.charAt(156)];
    // Under GNU's mark, only some tools put this field before the name.
    const hasDoubtfulPrefix = header[262] === ' ' && header[345] !== '\0';
    if (!/^ *[0-7]*[ \0]*$/.test(sizeField) || hasDoubtfulPrefix) return false;
    if (at === entryAt) return true;
    const size = parseInt(sizeField, 8);
    if ('gx'.includes(type) && !arePlainKeywords(reader.read(at + BLOCK, at + BLOCK + size), type)) return false;
    types += type;
    at += BLOCK + padded(size);
  }
  return false;
}

/** Each record is "LENGTH keyword=value\n". Only an entry's own header may give it a name or a size. */
function arePlainKeywords(body: Buffer, type: string): boolean {
  for (let at = 0; at < body.length;) {
    const [lead = '', length = 0] = /^([1-9]\d*) /.exec(body.toString('latin1', at, at + 12)) ?? [];
    const end = at + Number(length);
    const record = body.toString('latin1', at + lead.length, end);
    const isAllowed = HARMLESS_KEYWORD.test(record) || (type === 'x' && PLACING_KEYWORD.test(record));
    if (!isAllowed || body[end - 1] !== 0x0a) return false;
    at = end;
  }
  return true;
}
