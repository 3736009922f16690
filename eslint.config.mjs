import { readdirSync } from 'node:fs';
import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** Data flows down this list. A layer imports only from its own line and those above it. */
const LAYERS = [
  ['json', 'text'],
  ['model', 'sources', 'keys'],
  ['formats', 'traces', 'policies'],
  ['verify', 'anchors'],
  ['responses'],
  ['intake'],
  ['inspection'],
  ['timeline'],
  ['audit'],
  ['match', 'report', 'editing', 'denials'],
];

const NETWORK = {
  regex: '^(node:)?(net|tls|dgram|dns|http|https|http2|child_process)(/|$)',
  message: 'The product never touches the network, and runs no other program.',
};
const EDITOR = { regex: '^vscode$', message: 'Only src/extension knows the editor.' };
const SHELLS = { regex: '/(cli|engine|extension|protocol|webview)(/|$)', message: 'The core knows no interface.' };

/** Only the two lists may import a format's or a trace source's folder, and no such folder may import another. */
const FOLDER_MESSAGE = 'A format or a source of traces is reached only through its list: see docs/architecture.md.';
const foldersIn = (parent) =>
  readdirSync(new URL(`src/core/${parent}`, import.meta.url), { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && entry.name !== 'common')
    .map(({ name }) => name);
const PLUG_INS = ['formats', 'traces'].flatMap(foldersIn);
const PLUG_IN_FOLDERS = { regex: `^\\.\\.?/(.*/)?(${PLUG_INS.join('|')})(/|$)`, message: FOLDER_MESSAGE };

function barImports(files, ...patterns) {
  return {
    files,
    rules: {
      '@typescript-eslint/no-restricted-imports': ['error', { patterns: [NETWORK, PLUG_IN_FOLDERS, ...patterns] }],
    },
  };
}

function laterThan(index) {
  const later = LAYERS.slice(index + 1).flat();
  return {
    regex: `^\\.\\.?/(\\.\\./)*(${later.join('|')})/`,
    allowTypeImports: true,
    message: 'Data flows one way: see docs/architecture.md.',
  };
}

const ABSENT_FROM_ELECTRON = '/^(sha3|shake|ml-?dsa|blake2)/i';
const CRYPTO_CALL = '/^(hash|createHash|createHmac|createVerify|verify|generateKeyPair(Sync)?|digest|importKey)$/';

export default defineConfig(
  { ignores: ['dist', '.cache', '.vscode-test'] },
  js.configs.recommended,
  typescript.configs.strict,
  {
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: { eqeqeq: ['error', 'always', { null: 'ignore' }] },
  },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  { files: ['test/**'], rules: { '@typescript-eslint/no-dynamic-delete': 'off' } },
  {
    files: ['src/**', 'webview/**'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/no-floating-promises': 'error',
      'no-restricted-globals': ['error', 'fetch', 'WebSocket', 'XMLHttpRequest', 'EventSource'],
      'no-restricted-syntax': [
        'error',
        {
          selector: `CallExpression:matches([callee.name=${CRYPTO_CALL}], [callee.property.name=${CRYPTO_CALL}]) > Literal[value=${ABSENT_FROM_ELECTRON}]`,
          message: 'Electron’s node:crypto lacks this algorithm. Take it from @noble.',
        },
        {
          selector: 'Identifier[name=/^(inner|outer)HTML$/], JSXIdentifier[name="dangerouslySetInnerHTML"]',
          message: 'Text from evidence stays text.',
        },
      ],
    },
  },
  barImports(['src/**'], EDITOR),
  barImports(['src/extension/**']),
  barImports(['src/core/**'], EDITOR, SHELLS),
  barImports(['src/core/*.ts'], EDITOR, SHELLS, laterThan(0)),
  ...LAYERS.slice(0, -1).map((layer, index) =>
    barImports(
      layer.map((folder) => `src/core/${folder}/**`),
      EDITOR,
      SHELLS,
      laterThan(index),
    ),
  ),
  {
    files: ['src/core/{formats,traces}/index.ts', 'src/core/traces/denialCue.ts'],
    rules: { '@typescript-eslint/no-restricted-imports': 'off' },
  },
  barImports(['webview/**'], EDITOR, {
    regex: '/src/(?!protocol$|peer$|core/(time|zones|text/visible)$)',
    allowTypeImports: true,
    message: 'The webview draws what it is sent, and decides nothing.',
  }),
);
