import { readFileSync, rmSync } from 'node:fs';
import { join, sep } from 'node:path';
import { sha256Hex } from '../../core/bytes';
import type { Evidence } from '../../protocol';
import { writeWhole } from '../../writeWhole';

/** Format 1, as it is on disk but for the sample's paths. Every later release must read it. */
export interface StoredTimeline {
  /** For a tab that is not named after its files. */
  title?: string;
  evidence: Evidence;
}

const NOTHING: StoredTimeline = { evidence: { inputs: [] } };
const LOST: StoredTimeline = { evidence: { inputs: [], isLost: true } };

/**
 * What each timeline is made of, as one file in the user's profile. Nothing of it is kept in the workspace, where
 * whoever supplied the evidence could excuse a gap or drop an expected head.
 */
export class TimelineStore {
  readonly folder: string;

  constructor(
    root: string,
    private readonly sampleFolder: string,
  ) {
    this.folder = join(root, 'v1');
  }

  /** A timeline is known by what it was opened on, in any order: evidence, or the URI of its editor. */
  idOf(opened: Evidence | string): string {
    if (typeof opened === 'string') return sha256Hex(opened);
    const lines = Object.entries(opened).flatMap(([member, value]) =>
      [value ?? []].flat().map((item) => `${member} ${this.encode(item)}`),
    );
    return sha256Hex(lines.sort().join('\n'));
  }

  /** What cannot be read is marked as lost, since it may have held the head that exposed a cut. */
  read(id: string): StoredTimeline {
    try {
      const stored = this.decode(readFileSync(this.pathOf(id), 'utf8'));
      return Array.isArray(stored.evidence.inputs) ? stored : LOST;
    } catch (error) {
      return (error as NodeJS.ErrnoException).code === 'ENOENT' ? NOTHING : LOST;
    }
  }

  /** Starts from what is on disk, which another window may have changed. */
  edit(id: string, change: (evidence: Evidence) => Evidence, title?: string): void {
    const before = this.read(id);
    const after = this.encode({ title: title ?? before.title, evidence: change(before.evidence) });
    if (after !== this.encode(before)) writeWhole(this.pathOf(id), after);
  }

  forget(id: string): void {
    rmSync(this.pathOf(id), { force: true });
  }

  private pathOf(id: string): string {
    return join(this.folder, `${id}.json`);
  }

  /** An update moves the sample, so its files are stored as `{ sample: NAME }`. */
  private encode(value: unknown): string {
    const prefix = this.sampleFolder + sep;
    return JSON.stringify(value, (_, item?: { path?: string }) =>
      item?.path?.startsWith(prefix) ? { sample: item.path.slice(prefix.length) } : item,
    );
  }

  private decode(text: string): StoredTimeline {
    return JSON.parse(text, (_, item?: { sample?: string }) =>
      item?.sample === undefined ? item : { path: join(this.sampleFolder, item.sample) },
    ) as StoredTimeline;
  }
}
