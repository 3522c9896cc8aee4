export default {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  // These need Python. scripts/moto.sh runs them.
  testPathIgnorePatterns: ['<rootDir>/test/moto/'],
  globalSetup: '<rootDir>/test/support/stack/global-setup.js',
  extensionsToTreatAsEsm: ['.ts'],
  transform: {
    '\\.ts$': [
      '@swc/jest',
      {
        jsc: {
          parser: { syntax: 'typescript' },
          target: 'es2023',
          experimental: { keepImportAttributes: true },
        },
      },
    ],
  },
  setupFiles: ['<rootDir>/test/support/offline.ts'],
  testTimeout: 90_000,
  maxWorkers: 2,
  workerIdleMemoryLimit: '1GB',
};
