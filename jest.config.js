export default {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  // These need Python. scripts/moto.sh runs them.
  testPathIgnorePatterns: ['<rootDir>/test/moto/'],
  globalSetup: '<rootDir>/test/support/stack/global-setup.js',
  testRunner: '<rootDir>/test/support/runner/index.js',
  transform: {},
  setupFilesAfterEnv: ['<rootDir>/test/support/runner/each-suite.ts'],
  testTimeout: 90_000,
  maxWorkers: 2,
};
