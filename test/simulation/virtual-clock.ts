import { setImmediate } from 'node:timers/promises';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Wakes one sleeper at a time, and lets all that follows from it finish, so that a history has only one order. */
export class VirtualClock {
  time = Date.parse('2030-01-07T09:00:00Z');
  agenda = [];

  milliseconds = () => this.time;

  now = () => new Date(this.time).toISOString();

  /** `work` may be asynchronous, and nothing else happens until it ends. */
  after(milliseconds, work) {
    const at = this.time + milliseconds;
    this.agenda.splice(this.agenda.findLastIndex((entry) => entry.at <= at) + 1, 0, { at, work });
  }

  sleep(milliseconds, signal?) {
    return new Promise((resolve) => {
      const wake = () => resolve(signal?.removeEventListener('abort', wake));
      this.after(milliseconds, wake);
      signal?.addEventListener('abort', wake);
    });
  }

  /** Whatever was to happen meanwhile happens late, in its order. */
  jump(milliseconds) {
    this.time += milliseconds;
  }

  /** A jump that Tenure is told is no outage, as under `tenure local`. It spares playing every tick of a day. */
  skip(milliseconds) {
    this.jump(milliseconds);
    this.skippedUntil = this.now();
  }

  async runUntil(isDone) {
    await setImmediate();
    while (!isDone()) {
      const { at, work } = this.agenda.shift();
      this.time = Math.max(this.time, at);
      await work();
      await setImmediate();
    }
  }
}
