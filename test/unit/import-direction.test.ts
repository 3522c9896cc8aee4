import { Linter } from 'eslint';
import { importDirection } from '../../eslint.config.js';

test.each([
  ['cli/main.js', "import '../model/spec.ts';", 0],
  ['cli/hosting/demo.js', "import '../../local/index.ts';", 0],
  ['cli/main.js', "import './hosting/demo.ts';", 0],
  ['cli/main.js', "import 'commander';", 0],
  ['cli/main.js', "import '../functions/platforms/manifests.ts';", 0],
  ['cli/main.js', "import '../functions/platforms/index.ts';", 1],
  ['cli/main.js', "import '../local/index.ts';", 1],
  ['cli/main.js', "await import('../local/index.ts');", 1],
  ['model/spec.js', "export * from '../cli/main.ts';", 1],
  ['cli/main.js', "import '../scripts/build.js';", 1],
  ['unlisted/main.js', "import '../model/spec.ts';", 1],
])('in %s, %s has %i errors', (file, code, errors) => {
  expect(new Linter().verify(code, importDirection, file)).toHaveLength(errors);
});
