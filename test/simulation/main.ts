import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { isMainThread } from 'node:worker_threads';
import { historyOf } from './history.ts';
import { play } from './play.ts';
import { rememberParsedXml } from './parsed-xml.ts';
import { shrink } from './shrink.ts';
import { serveSeeds, sweep } from './sweep.ts';

const USAGE = 'npm run simulate -- [--seed N [--shrink] | --from N --count N --jobs N --until PROMISE]';

const options = {
  seed: { type: 'string' },
  from: { type: 'string', default: '1' },
  count: { type: 'string', default: '60' },
  jobs: { type: 'string', default: String(availableParallelism()) },
  report: { type: 'string' },
  shrink: { type: 'boolean' },
  until: { type: 'string' },
};

function readFlags() {
  try {
    const { values } = parseArgs({ options });
    for (const flag of ['seed', 'from', 'count', 'jobs'].filter((name) => name in values)) {
      if (!/^[1-9]\d*$/.test(values[flag])) throw new Error(`--${flag} takes a whole number from 1`);
      values[flag] = Number(values[flag]);
    }
    if (values.shrink && !values.seed) throw new Error('--shrink needs --seed');
    return values;
  } catch (error) {
    console.error(`${error.message}\nUsage: ${USAGE}`);
    return process.exit(2);
  }
}

async function replay(flags) {
  const history = historyOf(flags.seed);
  const { story, violations } = await play(history);
  const [broken] = violations;
  if (broken && flags.shrink) {
    const smallest = await shrink(history, broken.promise);
    console.log((await play(smallest)).story.join('\n'));
    console.log(`\nThe smallest history that breaks it:\n${JSON.stringify(smallest)}`);
  } else {
    console.log([...story, ...(broken ? [] : ['Every promise held.'])].join('\n'));
  }
  return !broken;
}

async function playMany(flags) {
  const { histories, operations, fewest, broken } = await sweep({
    ...flags,
    program: new URL(import.meta.url),
  });
  console.log(
    `${histories} histories, ${operations} operations (at least ${fewest} in each), ${broken} with a broken promise`,
  );
  const counts = {
    numPassedTests: histories - broken,
    numFailedTests: broken,
    numPendingTests: 0,
    numRuntimeErrorTestSuites: 0,
  };
  if (flags.report) writeFileSync(flags.report, JSON.stringify(counts));
  return broken === 0;
}

rememberParsedXml();
if (isMainThread) {
  const flags = readFlags();
  const held = await (flags.seed ? replay(flags) : playMany(flags));
  // The threads, and the timers of abandoned executions, would keep the process alive.
  process.stdout.write('', () => process.exit(held ? 0 : 1));
} else {
  serveSeeds();
}
