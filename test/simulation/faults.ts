/** How likely each fault is, at each chance that it has. */
const rates = {
  crash: 0.006,
  'lost-request': 0.008,
  'lost-reply': 0.08,
  throttled: 0.008,
  'server-error': 0.008,
  garbage: 0.008,
  untidy: 0.008,
  'step-twice': 0.05,
  'lost-start': 0.1,
  'stale-index': 0.5,
  'bus-refuses': 0.1,
  'webhook-down': 0.3,
  'lost-delivery': 0.1,
  'repeated-delivery': 0.1,
  'task-fails': 0.04,
  'task-does-nothing': 0.03,
  'task-sticks': 0.01,
};

export const faultKinds = Object.keys(rates);

const withoutIds = (where) => where.replace(/[\da-f-]{10,}/g, '');

export class Faults {
  /** Set by a step, in milliseconds. */
  nextTaskTakes = undefined;

  constructor(
    public chance,
    public kinds,
    public note,
  ) {}

  strikes(kind, where = '') {
    const strikes =
      this.kinds.includes(kind) && this.chance.of(`${kind} ${withoutIds(where)}`).happens(rates[kind]);
    if (strikes && where) this.note(`fault: ${kind} ${where}`);
    return strikes;
  }

  stop() {
    this.kinds = [];
  }
}
