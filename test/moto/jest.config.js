import { common, testsIn } from '../../jest.config.js';

// This run synthesizes a stack of its own, for the simulator's address.
export default { ...common, testMatch: testsIn(['moto']), testTimeout: 180_000 };
