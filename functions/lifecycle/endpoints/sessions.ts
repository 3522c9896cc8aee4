import * as z from 'zod';
import type { Endpoint } from '../../../model/config.ts';
import { Installation } from '../../../model/installation.ts';
import { Refusal } from '../../../model/problem.ts';
import type { SessionRecord } from '../../../model/records/endpoint.ts';
import { digest } from '../../rules/digest.ts';
import { secondsLeft } from '../../rules/operations/holding-off.ts';
import { addressOf } from '../../rules/inventory/installation.ts';
import { addSeconds, secondsBetween } from '../../rules/time.ts';
import { keepEarlierLogin, type Login } from './earlier-logins.ts';
import type { Identity } from '../ports/access.ts';
import { type LogIn, type Sessions, TryLater } from '../ports/adapter.ts';
import type { ReadCredentials } from '../ports/infrastructure.ts';
import type { Services } from '../services.ts';

/** Directories commonly lock an account after five bad logins in a quarter or half of an hour. */
const REFUSAL_STANDS_SECONDS = 30 * 60;
const LONGEST_THROTTLE_SECONDS = 10 * 60;
const RESTED_SECONDS = 5 * 60;
const PAUSE_MS = 250;
const MOST_PAUSES = 20;

const Held = z.object({
  fingerprint: z.string(),
  address: z.string().optional(),
  /** The adapter's own. */
  session: z.unknown(),
  identity: Installation.omit({ address: true }).optional(),
});
type Held = z.infer<typeof Held>;

function isFrom(present: Required<Login>, held: Held | undefined): held is Held {
  return held?.fingerprint === present.fingerprint && (held.address ?? present.address) === present.address;
}

/** Keeps an endpoint's session encrypted in the table. One function at a time logs in, and the rest share it. */
export class SharedSessions implements Sessions {
  private held?: Held;
  private usedAt?: string;
  private obtaining?: Promise<Held>;
  private identifying?: Promise<Identity>;

  constructor(
    private readonly services: Pick<Services, 'store' | 'encryptor' | 'clock'>,
    private readonly readCredentials: ReadCredentials,
    private readonly endpoint: Endpoint,
  ) {}

  async current<Session>(logIn: LogIn<Session>): Promise<Session> {
    // After a rest, the session in the table can be newer than the one held here and yet have lapsed too.
    // Starting from the table keeps the one renewal that a request has for a real login.
    const now = this.services.clock.now();
    if (this.usedAt && Math.abs(secondsBetween(this.usedAt, now)) > RESTED_SECONDS) this.held = undefined;
    this.usedAt = now;
    return (this.held ?? (await this.obtainOnce(logIn, undefined))).session as Session;
  }

  async renew<Session>(lapsed: Session, logIn: LogIn<Session>): Promise<Session> {
    if (this.held && digest(this.held.session) !== digest(lapsed)) return this.held.session as Session;
    return (await this.obtainOnce(logIn, lapsed)).session as Session;
  }

  async identity<Session>(
    logIn: LogIn<Session>,
    ask: (credentials: unknown) => Promise<Identity>,
  ): Promise<Identity> {
    await this.current(logIn);
    if (this.held?.identity) return this.held.identity;
    return (this.identifying ??= this.identify(ask).finally(() => (this.identifying = undefined)));
  }

  async earlierAddress(endpoint: string): Promise<string | undefined> {
    const { store, encryptor } = this.services;
    const { present } = await this.settings();
    const stored = await this.open(await store.sessions.get(endpoint));
    // Several endpoints can share a url and credentials, so only the one of that name settles the address for good.
    const isOwn = endpoint === this.endpoint.name;
    const kept = await keepEarlierLogin(this.services, endpoint, stored, isOwn ? present : undefined);
    if (!kept || kept.address) return kept?.address;
    return (await encryptor.decrypt(kept.fingerprint, `earlier-login#${endpoint}`)) === present.fingerprint
      ? present.address
      : undefined;
  }

  async inheritFrom(former: string): Promise<boolean> {
    const { store, encryptor } = this.services;
    const [{ present }, theirs] = await Promise.all([this.settings(), store.sessions.get(former)]);
    const held = await this.open(theirs);
    if (!isFrom(present, held)) return false;
    const endpoint = this.endpoint.name;
    const session = await encryptor.encrypt(JSON.stringify(held), `session#${endpoint}`);
    await store.sessions.replace(endpoint, (ours) =>
      ours?.session || ours?.renewingUntil ? ours : { endpoint, session },
    );
    return true;
  }

  async throttle(seconds: number): Promise<void> {
    const { store, clock } = this.services;
    const [endpoint, now] = [this.endpoint.name, clock.now()];
    const until = addSeconds(now, Math.min(seconds, LONGEST_THROTTLE_SECONDS));
    await store.throttles.replace(endpoint, (current) =>
      secondsLeft(current?.until, now, LONGEST_THROTTLE_SECONDS) > seconds ? current : { endpoint, until },
    );
  }

  async throttledFor(): Promise<number> {
    const { store, clock } = this.services;
    const record = await store.throttles.get(this.endpoint.name);
    return Math.ceil(secondsLeft(record?.until, clock.now(), LONGEST_THROTTLE_SECONDS));
  }

  private async settings(): Promise<{ credentials: unknown; present: Required<Login> }> {
    const { url, credentials: source } = this.endpoint;
    const credentials = await this.readCredentials(source);
    return {
      credentials,
      present: { fingerprint: digest(url, credentials), address: addressOf(this.endpoint) },
    };
  }

  private async open(record: SessionRecord | undefined): Promise<Held | undefined> {
    return record?.session
      ? Held.parse(
          JSON.parse(await this.services.encryptor.decrypt(record.session, `session#${record.endpoint}`)),
        )
      : undefined;
  }

  /** The answer is kept with the session, since another installation behind the same address takes a new login. */
  private async identify(ask: (credentials: unknown) => Promise<Identity>): Promise<Identity> {
    const { store, encryptor } = this.services;
    const identity = await ask((await this.settings()).credentials);
    const { held } = this;
    if (!held) return identity;
    held.identity = identity;
    await store.sessions.replace(this.endpoint.name, async (record) => {
      const stored = await this.open(record);
      const lacksIt = record && stored && !stored.identity && digest(stored.session) === digest(held.session);
      return lacksIt
        ? { ...record, session: await encryptor.encrypt(JSON.stringify(held), `session#${record.endpoint}`) }
        : undefined;
    });
    return identity;
  }

  private obtainOnce<Session>(logIn: LogIn<Session>, lapsed: Session | undefined): Promise<Held> {
    this.obtaining ??= this.obtain(logIn, lapsed)
      .then((held) => (this.held = held))
      .finally(() => (this.obtaining = undefined));
    return this.obtaining;
  }

  private async obtain<Session>(logIn: LogIn<Session>, lapsed: Session | undefined): Promise<Held> {
    const { store, clock } = this.services;
    const { name, timeoutSeconds } = this.endpoint;
    const { credentials, present } = await this.settings();

    for (let pause = 0; pause < MOST_PAUSES; pause++) {
      const { value: record, version } = (await store.sessions.read(name)) ?? {
        value: { endpoint: name },
        version: 0,
      };
      const stored = await this.open(record);
      if (stored && !stored.address) await keepEarlierLogin(this.services, name, stored, present);
      const previous = isFrom(present, stored) ? stored : undefined;
      if (previous && digest(previous.session) !== digest(lapsed)) return previous;
      await this.checkNotRefused(record, present);

      if (secondsLeft(record.renewingUntil, clock.now(), timeoutSeconds) > 0) {
        await clock.sleep(PAUSE_MS);
        continue;
      }
      // If this function dies while it logs in, the others wait until then.
      const renewingUntil = addSeconds(clock.now(), timeoutSeconds);
      if (await store.sessions.write({ ...record, renewingUntil }, version)) {
        return this.logInAndShare(present, () =>
          logIn(credentials, previous?.session as Session | undefined),
        );
      }
    }
    throw new TryLater(
      'unavailable',
      `A login to ${name} has not finished. Another is tried within ${timeoutSeconds} s.`,
    );
  }

  private async checkNotRefused({ endpoint, refused }: SessionRecord, present: Login): Promise<void> {
    const { encryptor, clock } = this.services;
    if (!refused || secondsLeft(refused.until, clock.now(), REFUSAL_STANDS_SECONDS) === 0) return;
    // Format 1 kept the fingerprint alone.
    const tried = await encryptor.decrypt(refused.credentials, `refused#${endpoint}`);
    if ([digest(present), present.fingerprint].includes(tried))
      throw new Refusal('login-refused', refused.detail);
  }

  private async logInAndShare(present: Login, logIn: () => Promise<unknown>): Promise<Held> {
    const { store, encryptor, clock } = this.services;
    const endpoint = this.endpoint.name;
    let held: Held;
    try {
      held = { ...present, session: await logIn() };
    } catch (error) {
      if (!(error instanceof Refusal && error.problem.code === 'login-refused')) {
        await store.sessions.update(endpoint, (record) => ({ ...record, renewingUntil: undefined }));
        throw error;
      }
      const until = addSeconds(clock.now(), REFUSAL_STANDS_SECONDS);
      const detail = `${error.message} To avoid a lock-out, these credentials are not tried again before ${until}; corrected ones are tried at once.`;
      const credentials = await encryptor.encrypt(digest(present), `refused#${endpoint}`);
      const refused = { credentials, until, detail };
      // The old session stays: its refresh token may be the only one left that works.
      await store.sessions.update(endpoint, (record) => ({ ...record, refused, renewingUntil: undefined }));
      throw new Refusal('login-refused', detail);
    }
    // Saved before it is used: some platforms accept each refresh token only once.
    const session = await encryptor.encrypt(JSON.stringify(held), `session#${endpoint}`);
    await store.sessions.replace(endpoint, () => ({ endpoint, session }));
    return held;
  }
}
