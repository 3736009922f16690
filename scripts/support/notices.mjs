import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from './failure.mjs';
import { inRoot } from './paths.mjs';

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(licen[cs]e|copying|notice)([.-]|$)/i;
const RULE = '-'.repeat(80);

const CREDITS = {
  '@vscode/codicons':
    'The icons are Codicons, copyright Microsoft Corporation, used unchanged under the Creative Commons\n' +
    'Attribution 4.0 International licence (https://creativecommons.org/licenses/by/4.0/).',
};

/** The name, version and licence text of every package that has bytes in a bundle. */
export function thirdPartyNotices(metafiles) {
  const notices = new Set(bundledPackages(metafiles).map(noticeFor));
  return `${['Receipt Inspector includes the following software.', ...[...notices].sort()].join(`\n\n${RULE}\n`)}\n`;
}

function bundledPackages(metafiles) {
  const folders = metafiles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap(({ inputs }) => Object.entries(inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .flatMap(([path]) => PACKAGE_FOLDER.exec(path)?.[0] ?? []);
  return [...new Set(folders)].map((folder) => inRoot(folder));
}

function noticeFor(folder) {
  const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const { name, version, license } = manifest;
  const texts = readdirSync(folder)
    .filter((file) => LICENCE_FILE.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  if (texts.length === 0) texts.push(standardText(manifest));
  return [`${name} ${version} (${license})`, CREDITS[name] ?? [], texts].flat().join('\n\n');
}

/** Cedar and Microsoft's FAST packages name a licence and leave out its text, which another package or our own has. */
function standardText({ name, license, author }) {
  if (license === 'Apache-2.0') return readFileSync(inRoot('node_modules/typescript/LICENSE.txt'), 'utf8').trim();
  const holder = author?.name ?? author;
  if (license !== 'MIT' || !holder) throw new Failure(`${name} has no licence text to put in the notices.`);
  return readFileSync(inRoot('LICENSE'), 'utf8')
    .replace(/^Copyright .*/m, `Copyright (c) ${holder}`)
    .trim();
}
