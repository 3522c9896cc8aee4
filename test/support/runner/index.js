// Jest's own test runner, with suites imported by Node and not into a fresh sandbox each.
// A worker then loads the product and its packages once, and keeps them optimized from one suite to the next.
// The price: suites share modules and globals, so a test undoes what it changes, and there is no `jest.mock`.
import { createRequire, register } from 'node:module';
import { pathToFileURL } from 'node:url';

const require = createRequire(import.meta.url);
const { default: runCircus } = require('jest-circus/runner');

const describeStack = Error.prepareStackTrace;

process.setSourceMapsEnabled(true);
register('./typescript.js', import.meta.url);

let suites = 0;

/** As much of Jest's module loader as the runner uses. */
const nodeRuntime = {
  // Jest keeps a suite's tests in this module and its listeners in that global, so each suite gets new ones.
  requireInternalModule(file) {
    Reflect.deleteProperty(require.cache, file);
    globalThis[Symbol.for('EVENT_HANDLERS')] = undefined;
    return require(file);
  },
  requireModule: require,
  unstable_shouldLoadAsEsm: () => true,
  // The query has a suite and the set-up files evaluated again. What they import is not.
  unstable_importModule: (file) => import(`${pathToFileURL(file)}?suite=${suites}`),
  setGlobalsForRuntime() {},
  enterTestCode() {},
  leaveTestCode() {},
};

export default function runSuite(globalConfig, config, _environment, _sandbox, ...rest) {
  suites++;
  // Jest's replacement knows only the source maps of its own transforms.
  Error.prepareStackTrace = describeStack;
  return runCircus(globalConfig, config, { global: globalThis }, nodeRuntime, ...rest);
}
