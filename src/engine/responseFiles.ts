// The files that were supplied as responses, for a timeline to list and to open.
import { decodeText } from '../core/bytes';
import type { Inspection } from '../core/inspection/inspector';
import { InputError } from '../core/limits';
import { asSaved, pathOf, readRange } from '../core/sources/source';
import type { Handlers } from '../peer';
import type { ResponseFilesApi } from './matchProtocol';
import { LARGEST_SHOWN } from './places';

export function responseFileHandlers(
  inspectionOf: (session: number) => Promise<Inspection>,
): Handlers<ResponseFilesApi> {
  return {
    async unclaimedFiles({ session, count }) {
      return (await inspectionOf(session)).coverage.unclaimed.slice(0, count).map(({ label }) => label);
    },

    async responseFile({ session, label }) {
      const { coverage } = await inspectionOf(session);
      const files = [...coverage.unclaimed, ...coverage.results.values(), ...coverage.arguments.values()];
      const source = files.find((file) => file.label === label)?.source;
      if (!source) throw new InputError('That file is no longer among the responses.');
      const path = pathOf(source.unwrapped?.wrapping === 'utf-16' ? asSaved(source) : source);
      if (path) return { path };
      const text = source.size <= LARGEST_SHOWN ? decodeText(readRange(source)) : undefined;
      if (text === undefined) throw new InputError(`${label} is too large or is not text. Unpack it to open it.`);
      return { name: label.split('/').at(-1) ?? label, text };
    },
  };
}
