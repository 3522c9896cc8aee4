import ordinary from '../../jest.config.js';

export default {
  ...ordinary,
  rootDir: '../..',
  roots: ['<rootDir>/test/moto'],
  testPathIgnorePatterns: [],
  // This run synthesizes a stack of its own, for the simulator's address.
  globalSetup: undefined,
  testTimeout: 180_000,
};
