// Prints one closing line from the test reports named as arguments, which are in Jest's JSON format.
import { readFileSync } from 'node:fs';

const reports = process.argv.slice(2).map((file) => JSON.parse(readFileSync(file, 'utf8')));
const total = (field) => reports.reduce((sum, report) => sum + report[field], 0);

const failed = total('numFailedTests') + total('numRuntimeErrorTestSuites');
const skipped = total('numPendingTests');
console.log(`${total('numPassedTests')} passed, ${failed} failed${skipped ? `, ${skipped} skipped` : ''}`);
