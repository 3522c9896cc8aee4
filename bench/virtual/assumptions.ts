// What the virtual benchmark takes on trust. docs/performance.md says where each figure comes from.

/** How long each call takes to be answered. */
export const latencyMs = {
  read: 4,
  write: 8,
  startExecution: 60,
  describeExecution: 30,
  putEvents: 30,
  invoke: 20,
  platform: 100,
};

/** What each call costs its function, on a whole core. An invocation's calls take turns at it. */
export const PROCESSOR_MS_PER_CALL = 1.5;

/** In dollars, for us-east-1, on Arm and on demand, with no free tier. */
export const prices = {
  transitions: 0.025 / 1000,
  gbSeconds: 0.0000133334,
  invocations: 0.2 / 1e6,
  writeUnits: 0.625 / 1e6,
  readUnits: 0.125 / 1e6,
  events: 1 / 1e6,
};

/** What the default stack costs in a month even when it does nothing, in dollars. */
export const standingCharges = {
  // A key costs $1, and $1 more for each of its first two rotations.
  'The KMS key': 3,
  'Secrets, for one endpoint and one channel': 2 * 0.4,
  'Alarms on 11 metrics, 9 metrics of its own, and the dashboard': 11 * 0.1 + 9 * 0.3 + 3,
};

/** Taking a gigabyte in, and keeping it for the 90 days. */
export const LOG_GB_PRICE = 0.5 + 3 * 0.03;
/** Lambda's own three lines, and one of Tenure's. */
export const LOG_BYTES_PER_INVOCATION = 1000;
/** A month of the table and of its point-in-time recovery. */
export const STORED_GB_PRICE = 0.25 + 0.2;
export const GATEWAY_REQUEST_PRICE = 1 / 1e6;
/** 20 people have the fleet's page open for two hours of each working day, and it reads every 15 seconds. */
export const CONSOLE_POLLS_A_DAY = 20 * 2 * 240;
