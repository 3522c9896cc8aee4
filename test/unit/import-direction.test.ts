import { Linter } from 'eslint';
import { importDirection } from '../../scripts/import-direction.js';

const layers = { model: [], cli: ['model'], 'cli/hosting': ['cli', 'local'] };
const config = {
  plugins: { tenure: { rules: { direction: importDirection(layers, process.cwd()) } } },
  rules: { 'tenure/direction': 'error' },
};

test.each([
  ['cli/main.js', "import '../model/spec.ts';", 0],
  ['cli/hosting/demo.js', "import '../../local/index.ts';", 0],
  ['cli/main.js', "import 'commander';", 0],
  ['cli/main.js', "import '../local/index.ts';", 1],
  ['cli/main.js', "await import('../local/index.ts');", 1],
  ['model/spec.js', "export * from '../cli/main.ts';", 1],
  ['cli/main.js', "import '../model-extras/spec.ts';", 1],
])('in %s, %s has %i errors', (file, code, errors) => {
  expect(new Linter().verify(code, config, file)).toHaveLength(errors);
});
