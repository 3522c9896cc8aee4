import type { Clock } from '../functions/lifecycle/ports/infrastructure.ts';

export interface MovableClock extends Clock {
  milliseconds(): number;
  sleep(milliseconds: number, signal?: AbortSignal): Promise<void>;
  /** Goes forward, and ends the waits that it passes. */
  jumpTo(time: number): void;
}

interface Sleeper {
  until: number;
  timer: NodeJS.Timeout;
  wake: () => void;
}

/** Runs like any clock between its jumps. */
export class JumpingClock implements MovableClock {
  private offset: number;
  private readonly sleepers = new Set<Sleeper>();

  constructor(startAt = Date.now()) {
    this.offset = startAt - Date.now();
  }

  milliseconds(): number {
    return Date.now() + this.offset;
  }

  now(): string {
    return new Date(this.milliseconds()).toISOString();
  }

  sleep(milliseconds: number, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = () => {
        clearTimeout(sleeper.timer);
        this.sleepers.delete(sleeper);
        signal?.removeEventListener('abort', wake);
        resolve();
      };
      const sleeper = {
        until: this.milliseconds() + milliseconds,
        timer: setTimeout(wake, milliseconds),
        wake,
      };
      this.sleepers.add(sleeper);
      signal?.addEventListener('abort', wake);
    });
  }

  jumpTo(time: number): void {
    this.offset += Math.max(0, time - this.milliseconds());
    for (const sleeper of this.sleepers) {
      clearTimeout(sleeper.timer);
      const left = sleeper.until - this.milliseconds();
      if (left > 0) sleeper.timer = setTimeout(sleeper.wake, left);
      else sleeper.wake();
    }
  }
}
