import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { atExit } from '../../../scripts/support/atExit.mjs';
import { inRoot } from '../../../scripts/support/paths.mjs';
import { RECIPES } from './recipes.mjs';

const CACHE = inRoot('.cache', 'bench');
const MANIFEST = 'manifest.json';

/** Mints each input once for a size and a seed. */
export class Inputs {
  constructor(mint, seed) {
    this.mint = mint;
    this.seed = seed;
  }

  /** The paths of the recipe's files, with what it knows of their contents. A `variant` has keys of its own. */
  async get(recipe, size, variant) {
    const seed = variant === undefined ? this.seed : `${this.seed}.${variant}`;
    const folder = join(CACHE, `${recipe}-${size}-seed-${seed}`);
    if (!existsSync(folder)) await this.#create(folder, recipe, size, seed);
    const { files, ...facts } = JSON.parse(readFileSync(join(folder, MANIFEST), 'utf8'));
    const paths = Object.entries(files).map(([role, name]) => [role, join(folder, name)]);
    return { size, ...facts, ...Object.fromEntries(paths) };
  }

  /** The folder gets its name last, so that an interrupted run leaves nothing that looks finished. */
  async #create(folder, recipe, size, seed) {
    console.error(`  Minting ${recipe}, size ${size}, seed ${seed}…`);
    mkdirSync(CACHE, { recursive: true });
    const draft = mkdtempSync(`${folder}.draft-`);
    atExit(() => rmSync(draft, { recursive: true, force: true }));
    const manifest = await RECIPES[recipe]({ folder: draft, size, seed, mint: this.mint, inputs: this });
    writeFileSync(join(draft, MANIFEST), JSON.stringify(manifest));
    if (!existsSync(folder)) renameSync(draft, folder);
  }
}
