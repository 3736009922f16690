import { dirname } from 'node:path';
import { getOrAdd } from '../core/collections';
import { annotate } from '../core/editing/annotations';
import { explainMember } from '../core/editing/hovers';
import type { Inspector } from '../core/inspection/inspector';
import { hasSignatureValue } from '../core/text/signatureMembers';
import { InputError } from '../core/limits';
import type { Handlers } from '../peer';
import type { EngineApi } from '../protocol';
import { GuardedInspector } from './memory';
import type { EngineServices } from './session';
import { watchKeysBeside } from './watch';

const KEPT_DOCUMENTS = 4;
const WATCHED_FOLDERS = 64;

/** Judges receipts that are open as text. `onKeysChanged` asks the editor to have them all judged again. */
export function annotationHandlers(
  services: EngineServices,
  onKeysChanged: () => void,
): Pick<Handlers<EngineApi>, 'annotate' | 'explainMember'> {
  /** Kept between edits, so that only the edited receipt is checked again. */
  const documents = new Map<string, Inspector>();
  const watchers = new Map<string, () => void>();
  const watchKeys = (path: string): void => {
    getOrAdd(watchers, dirname(path), () => watchKeysBeside(path, onKeysChanged));
    for (const [folder, stop] of [...watchers].slice(0, -WATCHED_FOLDERS)) {
      stop();
      watchers.delete(folder);
    }
  };
  return {
    async annotate({ name, text, path }, { signal }) {
      const key = path ?? name;
      // Taken out while in use, since an inspector does one thing at a time.
      const inspector = getOrAdd(documents, key, () => new GuardedInspector(services.pool));
      documents.delete(key);
      try {
        const request = { inputs: [{ name, text, beside: path }] };
        const inspection = await inspector.inspect(request, services.trust(), { signal });
        // Other JSON can have a member called `signature`, and is not to be squiggled for it.
        const annotations =
          inspection.roles[0]?.role === 'receipts' || hasSignatureValue(text) ? annotate(inspection) : undefined;
        if (annotations && path) watchKeys(path);
        return annotations;
      } catch (error) {
        if (error instanceof InputError) return undefined;
        throw error;
      } finally {
        if (documents.size >= KEPT_DOCUMENTS) documents.clear();
        documents.set(key, inspector);
      }
    },
    explainMember: ({ text, offset, formats }) => explainMember(text, offset, formats),
  };
}
