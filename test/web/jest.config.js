import { testsIn, withStack } from '../../jest.config.js';

export default {
  ...withStack,
  testMatch: testsIn(['web']),
  testTimeout: 300_000,
  // The browser takes a core of its own.
  maxWorkers: 1,
};
