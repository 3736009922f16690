import { parseArgs } from 'node:util';
import { Failure } from '../../../scripts/support/failure.mjs';

const GROUPS = ['cli', 'engine', 'editor'];

const USAGE = `Usage: npm run bench -- [GROUP...] [--scale X] [--seed S] [--runs N]

  GROUP       ${GROUPS.join(', ')}, or one part of a group, such as cli/match (default: all)
  --scale X   Multiplies the size of every input (default: 1, the size that the targets are set for)
  --seed S    Other keys, signatures and contents (default: 1). Inputs are kept in .cache/bench.
  --runs N    Runs behind each median (default: 3)`;

const OPTIONS = {
  scale: { type: 'string', default: '1' },
  seed: { type: 'string', default: '1' },
  runs: { type: 'string', default: '3' },
};

export const misuse = (problem) => new Failure(`${problem}\n\n${USAGE}`);

export function readOptions(args) {
  let parsed;
  try {
    parsed = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  } catch (error) {
    throw misuse(error.message);
  }
  const { values, positionals } = parsed;
  const [scale, runs] = [Number(values.scale), Number(values.runs)];
  if (!Number.isFinite(scale) || scale < 0.01) throw misuse('--scale takes a number from 0.01 up.');
  if (!Number.isInteger(runs) || runs < 1) throw misuse('--runs takes a whole number from 1 up.');
  // The seed becomes part of a folder's name.
  if (!/^[\w-]+$/.test(values.seed)) throw misuse('--seed takes letters, digits, "_" and "-".');
  return { groups: positionals.length > 0 ? positionals : GROUPS, scale, seed: values.seed, runs };
}
