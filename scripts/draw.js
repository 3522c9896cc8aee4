// Redraws the graphs in docs/design/workflows.md from the state machines' definitions.
import { runBundled } from './run-bundled.js';

process.exitCode = (await runBundled('statemachines/draw.ts', [])).status;
