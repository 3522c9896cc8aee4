// Writes the parts of the docs that are made from the code: the reference pages, the JSON Schemas and the drawn state machines.
import { runBundled } from './run-bundled.js';

for (const program of ['reference/write.ts', 'statemachines/draw.ts'])
  process.exitCode ||= (await runBundled(program, [])).status;
