import { HOUR } from '../virtual-clock.ts';

/** Two days for a platform's task, and two strides of the clock to notice. */
const LONGEST_RUN = 60 * HOUR;

/** Every wait ends, even one for a task that does not. */
export function waits({ clock, ledger, broken }) {
  return {
    whileDaysPass() {
      for (const { name, work } of ledger.records.values())
        if (work.run?.begunAt && clock.time - Date.parse(work.run.begunAt) > LONGEST_RUN)
          broken('every wait ends', `${work.queue[0].action} of ${name} began at ${work.run.begunAt}`);
    },
  };
}
