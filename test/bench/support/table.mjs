import { availableParallelism, cpus, loadavg, totalmem, type } from 'node:os';

export const count = (number) => Math.round(number).toLocaleString('en-US');
const rounded = (number) => (number >= 100 ? count(number) : String(Number(number.toPrecision(3))));

export const TIME = (ms) => (ms >= 1000 ? `${rounded(ms / 1000)} s` : `${rounded(ms)} ms`);
export const MEMORY = (mib) => `${rounded(mib)} MiB`;
export const FILE_SIZE = (bytes) => (bytes >= 1e6 ? `${rounded(bytes / 1e6)} MB` : `${rounded(bytes / 1e3)} kB`);
export const PERCENT = (fraction) => `${rounded(fraction * 100)}%`;

export const atMost = (limit) => ({ describe: (unit) => `≤ ${unit(limit)}`, isMet: (ours) => ours <= limit });

export const ratioAtMost = (limit) => ({
  describe: () => `≤ ${limit}×`,
  isMet: (ours, reference) => ours / reference <= limit,
});

export const speedAtLeast = (limit) => ({
  isSpeed: true,
  describe: () => `≥ ${limit}× as fast`,
  isMet: (ours, reference) => reference / ours >= limit,
});

const COLUMNS = ['Measure', 'Ours', 'Reference', 'Ratio', 'Target', 'Result'];

export class Table {
  #rows = [];
  #heading;

  constructor({ scale, seed, runs }) {
    const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
    this.#heading = [
      `Machine: ${cpus()[0]?.model}, ${availableParallelism()} cores, ${memory}, ${type()} ${process.arch}, Node ${process.version}.`,
      `Load at the start: ${loadavg()[0].toFixed(2)}. Options: --scale ${scale} --seed ${seed} --runs ${runs}.`,
      ...(scale === 1 ? [] : ['The targets are set for --scale 1.']),
    ];
  }

  /** `against` is the reference's name and its figure. The ratio is ours over the reference, unless it says "as fast". */
  add(measure, ours, { unit = TIME, against: [name, reference] = [], target } = {}) {
    const ratio = target?.isSpeed ? `${(reference / ours).toFixed(2)}× as fast` : `${(ours / reference).toFixed(2)}×`;
    const cells = [
      measure,
      unit(ours),
      name ? `${unit(reference)} (${name})` : '',
      reference ? ratio : '',
      target?.describe(unit) ?? '',
      target ? (target.isMet(ours, reference) ? 'met' : '**missed**') : '',
    ];
    this.#rows.push(cells);
    console.error(`  ${measure}: ${unit(ours)}`);
  }

  toMarkdown() {
    const lines = [COLUMNS, COLUMNS.map(() => '---'), ...this.#rows].map((cells) => `| ${cells.join(' | ')} |`);
    return ['', ...this.#heading, '', ...lines].join('\n');
  }
}
