// Runs the fault simulation. See docs/reliability.md.
import { runSimulation } from './simulation-bundle.js';

process.exitCode = (await runSimulation(process.argv.slice(2))).status;
