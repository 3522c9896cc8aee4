// The tiers are described in docs/design/extending.md.

const jsc = {
  parser: { syntax: 'typescript' },
  target: 'es2023',
  experimental: { keepImportAttributes: true },
};

/** What every tier has, and the runs of test/web and test/moto too. */
export const common = {
  rootDir: import.meta.dirname,
  roots: ['<rootDir>/test'],
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': ['@swc/jest', { jsc }] },
  setupFilesAfterEnv: ['<rootDir>/test/support/each-suite.ts'],
};

/** A test that starts Tenure checks its AWS calls against the stack, which has to be synthesized first. */
export const withStack = { ...common, globalSetup: '<rootDir>/test/support/stack/global-setup.js' };

const unit = ['unit'];
const programs = ['aws', 'local', 'programs', 'stack', 'stored'];
// The first needs Python, and scripts/moto.sh runs it. The second needs Chromium: npm run test:web.
const runApart = ['moto', 'web'];

export const testsIn = (folders) => folders.map((folder) => `<rootDir>/test/${folder}/**/*.test.ts`);

export default {
  projects: [
    { ...common, displayName: 'unit', testMatch: testsIn(unit) },
    {
      ...withStack,
      displayName: 'scenarios',
      testMatch: testsIn(['*']),
      testPathIgnorePatterns: [...unit, ...programs, ...runApart].map(
        (folder) => `<rootDir>/test/${folder}/`,
      ),
    },
    { ...withStack, displayName: 'programs', testMatch: testsIn(programs) },
  ],
  testTimeout: 90_000,
  // One more than two cores, since the programs spend much of their time waiting.
  maxWorkers: 3,
  // Each suite leaves its modules in the worker, and on Node 20 a hook that slows every later promise.
  workerIdleMemoryLimit: '500MB',
};
