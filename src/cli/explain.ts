import { isStopped } from '../core/denials/mentions';
import { requestFor, siftText } from '../core/denials/siftText';
import type { Inspection } from '../core/inspection/inspector';
import type { Request } from '../core/intake/collectInputs';
import { labelOf, Opener } from '../core/intake/inputs';
import { inMiB, InputError, LIMITS } from '../core/limits';
import { Pace } from '../core/pace';
import { causeOf, readRange } from '../core/sources/source';
import type { Item } from '../core/timeline/items';
import { misuse, type Options } from './options';
import { timeline } from './timeline';

/** The evidence in a file of any text, or in standard input. */
export async function readExplained([path = '-', ...others]: string[]): Promise<Request> {
  if (others.length > 0) throw misuse('explain takes one file.');
  if (path === '-' && process.stdin.isTTY) throw misuse('explain takes a file, or text on standard input.');
  const opener = new Opener();
  try {
    const { source, members, checks } = await opener.open({ path }, new Pace());
    if (!source || members || checks.length > 0) throw new InputError('it is not one text. Use timeline for it');
    if (source.size > LIMITS.documentBytes)
      throw new InputError(`it is larger than the limit of ${inMiB(LIMITS.documentBytes)}`);
    // A stray byte elsewhere in a log must not hide its denials.
    const text = readRange(source).toString();
    if (text.trim() === '') throw new InputError('it is empty');
    return requestFor(await siftText(text), { beside: path === '-' ? undefined : path });
  } catch (error) {
    throw new InputError(`${labelOf({ path })} cannot be read: ${causeOf(error)}.`);
  } finally {
    opener.close();
  }
}

export function explain(inspection: Inspection, options: Options): Promise<number> {
  // A text that tells of no denial has a row that says so.
  const isOfText = ({ activity }: Item): boolean => activity?.origin.file.parts[0]?.syntax === 'pasted';
  return timeline(inspection, { ...options, denied: true }, (item) => isStopped(item) || isOfText(item));
}
