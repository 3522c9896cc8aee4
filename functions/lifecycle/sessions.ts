import type { Endpoint } from '../../model/config.ts';
import { Refusal } from '../../model/problem.ts';
import type { SessionRecord } from '../../model/records.ts';
import { digest } from '../rules/digest.ts';
import { addSeconds, secondsBetween } from '../rules/time.ts';
import { type LogIn, type Sessions, TryLater } from './ports/adapter.ts';
import type { ReadCredentials } from './ports/infrastructure.ts';
import type { Services } from './services.ts';

/** Directories commonly lock an account after five bad logins in a quarter or half of an hour. */
const REFUSAL_STANDS_SECONDS = 30 * 60;
const RESTED_SECONDS = 5 * 60;
const PAUSE_MS = 250;
const MOST_PAUSES = 20;

interface Held {
  /** Of the address and credentials, so that a session never outlives a change to either. */
  fingerprint: string;
  session: unknown;
}

/** Keeps an endpoint's session sealed in the table. One function at a time logs in, and the rest share it. */
export class SharedSessions implements Sessions {
  private held?: Held;
  private usedAt?: string;
  private obtaining?: Promise<Held>;

  constructor(
    private readonly services: Pick<Services, 'store' | 'sealer' | 'clock'>,
    private readonly readCredentials: ReadCredentials,
    private readonly endpoint: Endpoint,
  ) {}

  async current<Session>(logIn: LogIn<Session>): Promise<Session> {
    // After a rest, the session in the table can be newer than the one held here and yet have lapsed too.
    // Starting from the table keeps the one renewal that a request has for a real login.
    const now = this.services.clock.now();
    if (this.usedAt && secondsBetween(this.usedAt, now) > RESTED_SECONDS) this.held = undefined;
    this.usedAt = now;
    return (this.held ?? (await this.obtainOnce(logIn, undefined))).session as Session;
  }

  async renew<Session>(lapsed: Session, logIn: LogIn<Session>): Promise<Session> {
    if (this.held && digest(this.held.session) !== digest(lapsed)) return this.held.session as Session;
    return (await this.obtainOnce(logIn, lapsed)).session as Session;
  }

  async throttle(seconds: number): Promise<void> {
    const { store, clock } = this.services;
    const [endpoint, until] = [this.endpoint.name, addSeconds(clock.now(), seconds)];
    await store.throttles.replace(endpoint, (current) =>
      current && current.until > until ? current : { endpoint, until },
    );
  }

  async throttledFor(): Promise<number> {
    const { store, clock } = this.services;
    const record = await store.throttles.get(this.endpoint.name);
    return record ? Math.max(0, Math.ceil(secondsBetween(clock.now(), record.until))) : 0;
  }

  private obtainOnce<Session>(logIn: LogIn<Session>, lapsed: Session | undefined): Promise<Held> {
    this.obtaining ??= this.obtain(logIn, lapsed)
      .then((held) => (this.held = held))
      .finally(() => (this.obtaining = undefined));
    return this.obtaining;
  }

  private async obtain<Session>(logIn: LogIn<Session>, lapsed: Session | undefined): Promise<Held> {
    const { store, sealer, clock } = this.services;
    const { name, url, timeoutSeconds } = this.endpoint;
    const credentials = await this.readCredentials(this.endpoint.credentials);
    const fingerprint = digest(url, credentials);

    for (let pause = 0; pause < MOST_PAUSES; pause++) {
      const { value: record, version } = (await store.sessions.read(name)) ?? {
        value: { endpoint: name },
        version: 0,
      };
      const stored = record.session ? (JSON.parse(await sealer.open(record.session)) as Held) : undefined;
      const previous = stored?.fingerprint === fingerprint ? stored : undefined;
      if (previous && digest(previous.session) !== digest(lapsed)) return previous;
      await this.checkNotRefused(record, fingerprint);

      if (record.renewingUntil && record.renewingUntil > clock.now()) {
        await clock.sleep(PAUSE_MS);
        continue;
      }
      // If this function dies while it logs in, the others wait until then.
      const renewingUntil = addSeconds(clock.now(), timeoutSeconds);
      if (await store.sessions.write({ ...record, renewingUntil }, version)) {
        return this.logInAndShare(fingerprint, () =>
          logIn(credentials, previous?.session as Session | undefined),
        );
      }
    }
    throw new TryLater(
      'unavailable',
      `A login to ${name} has not finished. Another is tried within ${timeoutSeconds} s.`,
    );
  }

  private async checkNotRefused({ refused }: SessionRecord, fingerprint: string): Promise<void> {
    const { sealer, clock } = this.services;
    if (!refused || refused.until <= clock.now()) return;
    if ((await sealer.open(refused.credentials)) === fingerprint)
      throw new Refusal('login-refused', refused.detail);
  }

  private async logInAndShare(fingerprint: string, logIn: () => Promise<unknown>): Promise<Held> {
    const { store, sealer, clock } = this.services;
    const endpoint = this.endpoint.name;
    let held: Held;
    try {
      held = { fingerprint, session: await logIn() };
    } catch (error) {
      if (!(error instanceof Refusal && error.problem.code === 'login-refused')) {
        await store.sessions.update(endpoint, (record) => delete record.renewingUntil);
        throw error;
      }
      const until = addSeconds(clock.now(), REFUSAL_STANDS_SECONDS);
      const detail = `${error.message} To avoid a lock-out, these credentials are not tried again before ${until}; corrected ones are tried at once.`;
      const refused = { credentials: await sealer.seal(fingerprint), until, detail };
      // The old session stays: its refresh token may be the only one left that works.
      await store.sessions.update(endpoint, (record) =>
        Object.assign(record, { refused, renewingUntil: undefined }),
      );
      throw new Refusal('login-refused', detail);
    }
    // Saved before it is used: some platforms accept each refresh token only once.
    const session = await sealer.seal(JSON.stringify(held));
    await store.sessions.replace(endpoint, () => ({ endpoint, session }));
    return held;
  }
}
