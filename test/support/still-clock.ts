import { setTimeout } from 'node:timers/promises';

/** Moves only when told to, so that a test sees the same on a slow machine as on a fast one. */
export class StillClock {
  time = Date.parse('2030-01-07T09:00:00Z');
  skippedUntil;
  sleepers = new Set<{ until: number; wake: () => void }>();

  /** Each reading takes a millisecond, which keeps things in the order that they happened. */
  milliseconds = () => this.time++;

  now = () => new Date(this.milliseconds()).toISOString();

  /** A Wait state, which passes a signal, sleeps until the clock is moved. A handler's short pause is real. */
  sleep(milliseconds, signal?) {
    if (!signal) return setTimeout(milliseconds);
    return new Promise<void>((resolve) => {
      const wake = () => {
        this.sleepers.delete(sleeper);
        signal.removeEventListener('abort', wake);
        resolve();
      };
      const sleeper = { until: this.time + milliseconds, wake };
      this.sleepers.add(sleeper);
      signal.addEventListener('abort', wake);
    });
  }

  get nextWake() {
    return Math.min(...[...this.sleepers].map(({ until }) => until));
  }

  /** The service counts as having run meanwhile. */
  jumpTo(time) {
    this.time = Math.max(this.time, time);
    this.skippedUntil = new Date(this.time).toISOString();
    for (const sleeper of this.sleepers) if (sleeper.until <= this.time) sleeper.wake();
  }
}
