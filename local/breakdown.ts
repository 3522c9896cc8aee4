import type { Log } from '../functions/lifecycle/ports/infrastructure.ts';

/** The first write that the data folder did not take. Nothing can be recorded after it, so the service has to stop. */
export class Breakdown {
  failure?: Error;
  private announce: (failure: Error) => void = () => undefined;
  readonly happened = new Promise<Error>((resolve) => (this.announce = resolve));

  report(failure: Error): Error {
    this.announce((this.failure ??= failure));
    return this.failure;
  }

  /** Everything fails from then on, and the stacks of those failures would bury the one message that matters. */
  quieten(log: Log): Log {
    return {
      info: (...entry) => log.info(...entry),
      error: (...entry) => (this.failure ? undefined : log.error(...entry)),
    };
  }
}
