import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import boundaries from 'eslint-plugin-boundaries';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import typescript from 'typescript-eslint';

const manifests = 'functions/platforms/manifests.ts';

/** What each folder may import from, besides itself and packages. */
const layers = {
  model: [manifests],
  files: ['model', manifests],
  // An action is made of rules, and other rules ask the actions. A test keeps their files free of cycles.
  'functions/actions': ['model', 'functions/rules'],
  'functions/rules': ['model', 'functions/actions'],
  'functions/lifecycle': ['model', manifests, 'functions/actions', 'functions/rules'],
  'functions/platforms': ['model', 'functions/rules', 'functions/lifecycle/ports'],
  'functions/aws': ['model', 'functions/lifecycle/ports'],
  'functions/channels': ['model', 'functions/lifecycle/ports'],
  'functions/handlers': ['model', 'functions', 'package.json'],
  statemachines: ['model', 'functions/actions'],
  infra: ['model', 'files', 'statemachines', 'functions/aws/table-layout.ts'],
  local: ['model', 'files', 'statemachines', 'functions'],
  client: ['model'],
  bench: ['model', 'files', 'client', 'local', 'simulator'],
  web: ['model', manifests, 'client'],
  simulator: [],
  reference: ['model', 'cli'],
  cli: ['model', manifests, 'files', 'client', 'package.json'],
  // These commands host the service or the simulator; the others only talk to one.
  'cli/hosting': ['model', 'files', 'client', 'cli', 'local', 'simulator'],
  // Before there is a service to ask, doctor runs the service's checks itself.
  'cli/preflight': ['model', 'files', 'client', 'cli', 'functions/handlers'],
};

const within = (paths) => paths.flatMap((path) => [path, `${path}/**`]);

export const importDirection = {
  plugins: { boundaries },
  settings: {
    'boundaries/root-path': import.meta.dirname,
    // Reversed, a folder comes before the one that holds it, and a file belongs to the first that matches.
    'boundaries/elements': Object.keys(layers)
      .sort()
      .reverse()
      .map((folder) => ({ type: folder, pattern: folder, partialMatch: false })),
    'boundaries/elements-single-match': true,
    // Without this, the plugin overlooks files that are in no layer.
    'boundaries/files': [{ category: 'any', pattern: '**' }],
  },
  rules: {
    'boundaries/dependencies': [
      'error',
      {
        default: 'disallow',
        message: '{{ from.file.path }} may not import {{ to.file.path }}.',
        policies: Object.entries(layers).map(([folder, allowed]) => ({
          from: { element: { type: folder } },
          allow: { to: { file: { path: within([folder, ...allowed]) } } },
        })),
      },
    ],
  },
};

/** The tests, and what is built on their helpers. */
const untyped = ['test/**/*.ts', 'bench/main.ts', 'bench/virtual/**/*.ts'];

export default defineConfig(
  globalIgnores(['dist', 'cdk.out', '.tenure', '.cache']),
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['**/*.{ts,tsx}'],
    ignores: untyped,
    extends: [typescript.configs.strictTypeChecked, importDirection],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
    },
  },
  {
    files: ['web/**/*.{ts,tsx}'],
    plugins: { 'react-hooks': reactHooks },
    rules: {
      'react-hooks/rules-of-hooks': 'error',
      'react-hooks/exhaustive-deps': 'error',
      'no-restricted-syntax': [
        'error',
        {
          selector: ':matches(Identifier, JSXIdentifier)[name=/innerHTML|outerHTML|insertAdjacentHTML/i]',
          message: 'Names, tags and messages are other people’s text, and must never be read as markup.',
        },
      ],
    },
  },
  {
    files: untyped,
    extends: [typescript.configs.recommended],
    languageOptions: { globals: globals.jest },
  },
);
