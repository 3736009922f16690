import { crc32 } from 'node:zlib';
import {
  fromRandomAccessReaderPromise,
  getFileNameLowLevel,
  parseExtraFields,
  RandomAccessReader,
  type Entry,
  type LocalFileHeader,
} from 'yauzl';
import { decodeUtf8 } from '../bytes';
import { cite } from '../text/visible';
import { Catalogue, unpacksDifferently, type EntryKind } from './archive';
import { inflate } from './inflate';
import { chunksOf, Reader, type Extent, type Source } from './source';
import { damaged, throwUnlessDamage, type Layer, type Unpacking } from './unpacking';
import { ZIP_END_BYTES } from './wrappings';

const STORED = 0;
const SIZES_FOLLOW = 0x08;
const IN_ZIP64_FIELD = 0xffffffff;
/** The record of sizes after an entry's data: with or without a signature, and with sizes of 4 or 8 bytes. */
const DESCRIPTOR_BYTES = [12, 16, 20, 24];
const ZIP64_END_BYTES = 56 + 20;
const UNLISTED = 'it holds data that its list of entries does not account for, so tools would unpack it differently';

interface Packed extends Pick<Entry, 'crc32' | 'uncompressedSize' | 'compressionMethod'> {
  name: string;
  isWanted: boolean;
  headerAt: number;
  data: Extent;
  hasDescriptor: boolean;
}

export async function openZip(source: Source, unpacking: Unpacking): Promise<Layer> {
  const catalogue = new Catalogue(unpacking);
  const reader = new Reader(source);
  try {
    const wanted = (await listEntries(source, reader, catalogue, unpacking)).filter(({ isWanted }) => isWanted);
    const deflated = wanted.filter(({ compressionMethod }) => compressionMethod !== STORED);
    unpacking.expect(deflated.reduce((sum, { uncompressedSize }) => sum + uncompressedSize, 0));
    for (const entry of wanted) {
      const extent = await contentOf(entry, unpacking);
      if (extent) catalogue.addFile(entry.name, extent);
      else catalogue.refuse(`its entry ${cite(entry.name)} is damaged`);
    }
  } catch (error) {
    throwUnlessDamage(error);
    catalogue.refuse(damaged('zip archive'));
  } finally {
    reader.close();
  }
  return catalogue.finish();
}

/** Some tools follow the list at a zip's end, and others read it from the front. Both must find the same entries. */
async function listEntries(source: Source, reader: Reader, catalogue: Catalogue, { pace }: Unpacking) {
  const options = { decodeStrings: false, autoClose: false };
  const zip = await fromRandomAccessReaderPromise(new ZipBytes(reader), source.size, options);
  const listStart = Number(zip.readEntryCursor);
  const entries: Packed[] = [];
  for await (const entry of zip.eachEntry()) {
    const local = await zip.readLocalFileHeaderPromise(entry);
    const [name = '', ...aliases] = namesOf(entry, local);
    const kind = kindOf(entry, name);
    const isWanted = catalogue.list(name, kind, aliases);
    if (!agree(entry, local) || (kind === 'folder' && entry.uncompressedSize > 0))
      catalogue.refuse(unpacksDifferently(name));
    if (entry.isEncrypted()) catalogue.refuse('it needs a password. Unpack it, and open the folder');
    else if (!entry.canDecodeFileData())
      catalogue.refuse('it is compressed by a method other than deflate. Unpack it, and open the folder');
    entries.push({
      name,
      isWanted: isWanted && entry.canDecodeFileData(),
      headerAt: entry.relativeOffsetOfLocalHeader,
      data: { store: source.store, offset: source.offset + local.fileDataStart, size: entry.compressedSize },
      hasDescriptor: Boolean(local.generalPurposeBitFlag & SIZES_FOLLOW),
      crc32: entry.crc32,
      uncompressedSize: entry.uncompressedSize,
      compressionMethod: entry.compressionMethod,
    });
    if (pace.due) await pace.rest();
  }
  entries.sort((a, b) => a.headerAt - b.headerAt);
  const starts = [...entries.map(({ headerAt }) => headerAt), listStart];
  const leavesNoGap = ({ data, hasDescriptor }: Packed, index: number): boolean =>
    (hasDescriptor ? DESCRIPTOR_BYTES : [0]).includes(
      source.offset + (starts[index + 1] ?? 0) - data.offset - data.size,
    );
  const endAt = source.size - zip.comment.length - ZIP_END_BYTES;
  if (starts[0] === 0 && entries.every(leavesNoGap) && endsList(reader, listStart, Number(zip.readEntryCursor), endAt))
    return entries;
  // Nothing is read, since entries that overlap make a bomb.
  catalogue.refuse(UNLISTED);
  return [];
}

/** yauzl finds the list by its offset and count, and other tools by its length, counting back from the end record. */
function endsList(reader: Reader, listStart: number, listEnd: number, endAt: number): boolean {
  const length = listEnd - listStart;
  const records = reader.read(listEnd, listEnd + ZIP64_END_BYTES);
  if (endAt === listEnd) return records.readUInt32LE(12) === length;
  return (
    endAt === listEnd + ZIP64_END_BYTES &&
    records.readBigUInt64LE(40) === BigInt(length) &&
    records.readBigUInt64LE(64) === BigInt(listEnd)
  );
}

/** Every name that a tool may read, the likeliest first. macOS writes UTF-8 without saying so. */
function namesOf({ generalPurposeBitFlag, fileNameRaw, extraFields }: Entry, local: LocalFileHeader): string[] {
  const decoded = [extraFields, parseExtraFields(local.extraField), []].map((fields) =>
    getFileNameLowLevel(generalPurposeBitFlag, fileNameRaw, fields, true),
  );
  return [...new Set([decodeUtf8(fileNameRaw) ?? [], decoded].flat())];
}

function kindOf({ externalFileAttributes }: Entry, name: string): EntryKind {
  const unixType = externalFileAttributes >>> 28;
  if (unixType === 0o12) return 'link';
  if (/[\\/]$/.test(name)) return 'folder';
  // `zip` gives the type of a pipe to what it read from one, and that is unpacked as a plain file.
  return [0, 0o10, 0o01].includes(unixType) ? 'file' : 'other';
}

function agree(entry: Entry, local: LocalFileHeader): boolean {
  const mayBeLeftOut = local.generalPurposeBitFlag & SIZES_FOLLOW ? [0, IN_ZIP64_FIELD] : [IN_ZIP64_FIELD];
  return (
    local.fileName.equals(entry.fileNameRaw) &&
    local.compressionMethod === entry.compressionMethod &&
    (['compressedSize', 'uncompressedSize'] as const).every((size) =>
      [entry[size], ...mayBeLeftOut].includes(local[size]),
    )
  );
}

/** Undefined unless the data is used up exactly, and has the size and checksum that the list gives. */
async function contentOf(entry: Packed, unpacking: Unpacking): Promise<Extent | undefined> {
  const { data, compressionMethod } = entry;
  const content =
    compressionMethod === STORED ? { extent: data, consumed: data.size } : await inflate(data, 'deflate', unpacking);
  if (typeof content === 'string') return undefined;
  if (content.consumed !== data.size || content.extent.size !== entry.uncompressedSize) return undefined;
  let checksum = 0;
  for (const chunk of chunksOf(content.extent)) {
    checksum = crc32(chunk, checksum);
    if (unpacking.pace.due) await unpacking.pace.rest();
  }
  return checksum === entry.crc32 ? content.extent : undefined;
}

/** Lets yauzl read a zip wherever it lies, inside another archive too. */
class ZipBytes extends RandomAccessReader {
  constructor(private readonly reader: Reader) {
    super();
  }

  override read(
    buffer: Buffer,
    offset: number,
    length: number,
    position: number,
    callback: (error: Error | null, bytesRead?: number) => void,
  ): void {
    Promise.resolve()
      .then(() => callback(null, this.reader.read(position, position + length).copy(buffer, offset)))
      .catch(callback);
  }
}
