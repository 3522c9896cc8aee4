// One attempt to get an event to one recipient, in its turn.
import type { Event } from '../../../model/api.ts';
import type { Recipient } from '../../../model/notices.ts';
import { messageOf } from '../../../model/problem.ts';
import { sentence, timeText } from '../../../model/wording.ts';
import { digest } from '../../rules/digest.ts';
import { isChat, LONGEST_HOLD_SECONDS, takeTurn, type Turn } from '../../rules/notices/pacing.ts';
import { addSeconds, secondsAskedFor } from '../../rules/time.ts';
import { type Notifiers, NotTaken } from '../ports/notifiers.ts';
import type { Services } from '../services.ts';
import { signingSecretFor } from './channels.ts';

export interface Attempt {
  /** `deferred` found no turn, and is no failure. */
  outcome: 'delivered' | 'accepted' | 'deferred' | 'failed';
  failure?: string;
  notBefore?: string;
}

export async function attempt(
  services: Services,
  notifiers: Notifiers,
  event: Event,
  to: Recipient,
): Promise<Attempt> {
  try {
    const turn = await turnFor(services, to);
    if (turn.kind === 'come-back') return { outcome: 'deferred', notBefore: turn.at };
    if (turn.kind === 'held')
      return {
        outcome: 'failed',
        failure: `it has asked for nothing before ${timeText(turn.until)}.`,
        notBefore: turn.until,
      };
    if (turn.inSeconds > 0) await services.clock.sleep(turn.inSeconds * 1000);
    const { status } = await notifiers.deliver(event, to, () => signingSecretFor(services, to.address));
    return { outcome: status === 202 && isChat(to) ? 'accepted' : 'delivered' };
  } catch (error) {
    const notBefore = error instanceof NotTaken ? await hold(services, to, error) : undefined;
    return { outcome: 'failed', failure: sentence(messageOf(error).slice(0, 1000)), notBefore };
  }
}

async function turnFor({ store, clock }: Services, to: Recipient): Promise<Turn> {
  const recipient = digest(to.address);
  for (;;) {
    const { value: before = { recipient }, version = 0 } = (await store.pacings.read(recipient)) ?? {};
    const { turn, pacing } = takeTurn(before, to, clock.now());
    if (pacing === before || (await store.pacings.write(pacing, version))) return turn;
  }
}

/** A Retry-After holds for every event, and not only for the one that met it. */
async function hold({ store, clock }: Services, to: Recipient, { retryAfter }: NotTaken) {
  const seconds = secondsAskedFor(retryAfter, clock.now(), LONGEST_HOLD_SECONDS);
  if (!seconds) return undefined;
  const [recipient, heldUntil] = [digest(to.address), addSeconds(clock.now(), seconds)];
  await store.pacings.replace(recipient, (pacing) => ({ ...pacing, recipient, heldUntil }));
  return heldUntil;
}
