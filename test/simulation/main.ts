import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { historyOf } from './history.ts';
import { play } from './play.ts';
import { shrink } from './shrink.ts';

const options = {
  seed: { type: 'string' },
  from: { type: 'string', default: '1' },
  count: { type: 'string', default: '60' },
  report: { type: 'string' },
  shrink: { type: 'boolean' },
  'until-broken': { type: 'boolean' },
};
const values = readFlags();

function readFlags() {
  try {
    const { values } = parseArgs({ options });
    for (const flag of ['seed', 'from', 'count'])
      if (!/^[1-9]\d*$/.test(values[flag] ?? '1')) throw new Error(`--${flag} takes a whole number from 1`);
    if (values.shrink && !values.seed) throw new Error('--shrink needs --seed');
    return values;
  } catch (error) {
    console.error(`${error.message}\nUsage: npm run simulate -- [--seed N [--shrink] | --from N --count N]`);
    return process.exit(2);
  }
}

async function replay(seed) {
  let history = historyOf(seed);
  const [broken] = (await play(history)).violations;
  if (broken && values.shrink) history = await shrink(history, broken.promise);
  console.log((await play(history)).story.join('\n'));
  if (broken && values.shrink)
    console.log(`\nThe smallest history that breaks it:\n${JSON.stringify(history)}`);
  if (!broken) console.log('Every promise held.');
  return !broken;
}

async function sweep(from, count) {
  const totals = { histories: 0, operations: 0, fewest: Infinity, broken: 0 };
  for (let seed = from; seed < from + count && !(totals.broken && values['until-broken']); seed++) {
    const {
      violations: [broken],
      operations,
    } = await play(historyOf(seed));
    totals.histories++;
    totals.operations += operations;
    totals.fewest = Math.min(totals.fewest, operations);
    if (!broken) continue;
    totals.broken++;
    console.log(`Seed ${seed} breaks "${broken.promise}": ${broken.detail}`);
  }
  console.log(
    `${totals.histories} histories, ${totals.operations} operations (at least ${totals.fewest} in each), ${totals.broken} with a broken promise`,
  );
  const counts = {
    numPassedTests: totals.histories - totals.broken,
    numFailedTests: totals.broken,
    numPendingTests: 0,
    numRuntimeErrorTestSuites: 0,
  };
  if (values.report) writeFileSync(values.report, JSON.stringify(counts));
  return totals.broken === 0;
}

const held = values.seed
  ? await replay(Number(values.seed))
  : await sweep(Number(values.from), Number(values.count));
// Abandoned executions still have timers.
process.exit(held ? 0 : 1);
