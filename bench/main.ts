import '../test/support/offline.ts';
import { localDisk, localIdle } from './endurance.ts';
import { vcd } from './race/vcd.ts';
import { vra7 } from './race/vra7.ts';
import { vra8 } from './race/vra8.ts';
import { runBenchmark } from './run.ts';
import { startUp } from './start-up.ts';
import { answers } from './virtual/answers.ts';
import { cost } from './virtual/cost.ts';
import { early } from './virtual/early.ts';
import { morning, scale } from './virtual/fleet.ts';
import { onboarding } from './virtual/onboarding.ts';
import { polling } from './virtual/polling.ts';
import { refresh } from './virtual/refresh.ts';
import { reports } from './virtual/reports.ts';
import { rollout } from './virtual/rollout.ts';

const status = await runBenchmark([
  polling,
  morning,
  scale,
  answers,
  refresh,
  reports,
  early,
  rollout,
  onboarding,
  cost,
  startUp,
  localDisk,
  localIdle,
  vcd,
  vra7,
  vra8,
]);
// The timers of abandoned executions would keep the process alive.
process.stdout.write('', () => process.exit(status));
