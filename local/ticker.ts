const TICK_MS = 60_000;

/** Runs one tick at a time, so that a caller's own tick sees all that was due when it asked. */
export class Ticker {
  private last: Promise<unknown> = Promise.resolve();
  private next?: Promise<unknown>;
  private timer?: NodeJS.Timeout;

  constructor(private readonly run: () => Promise<unknown>) {}

  /** Callers share a tick that has not begun yet, so none pile up behind a slow one. */
  tick(): Promise<unknown> {
    if (this.next) return this.next;
    this.next = this.last.then(() => {
      this.next = undefined;
      return this.run();
    });
    this.last = this.next.catch(() => undefined);
    return this.next;
  }

  /** The function has logged whatever it fails with. */
  tickUnattended(): void {
    this.tick().catch(() => undefined);
  }

  /** Ticks now and every minute. Answers when the first tick is over. */
  start(): Promise<unknown> {
    this.timer = setInterval(() => this.tickUnattended(), TICK_MS);
    this.tickUnattended();
    return this.last;
  }

  stop(): Promise<unknown> {
    clearInterval(this.timer);
    return this.last;
  }
}
