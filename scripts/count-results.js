// Prints one closing line from the test reports named as arguments, which are in Jest's JSON format.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';

const files = process.argv.slice(2);
const missing = files.filter((file) => !existsSync(file));
for (const file of missing)
  console.log(`The run that writes ${path.basename(file)} never finished, and counts as one failure.`);

const reports = files.filter(existsSync).map((file) => JSON.parse(readFileSync(file, 'utf8')));
const total = (field) => reports.reduce((sum, report) => sum + report[field], 0);

const failed = total('numFailedTests') + total('numRuntimeErrorTestSuites') + missing.length;
const skipped = total('numPendingTests');
console.log(`${total('numPassedTests')} passed, ${failed} failed${skipped ? `, ${skipped} skipped` : ''}`);
