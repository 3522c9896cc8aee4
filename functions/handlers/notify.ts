import * as z from 'zod';
import { Event } from '../../model/api.ts';
import { notifiers, type PostOffice } from '../channels/index.ts';
import { notify } from '../lifecycle/automation/notices.ts';
import { task } from './tasks.ts';
import { type Host, wire } from './wiring.ts';

const BusEvent = z.object({ detail: Event });

/** Called by the bus for each event, and by the tick for one that is to be tried again. */
export function notifyHandler(host: Host, clients: Pick<PostOffice, 'ses' | 'sqs'>) {
  const { config, readCredentials, environment } = host;
  const ways = notifiers({
    ...clients,
    config,
    readCredentials,
    deadLetterQueue: environment.TENURE_DEAD_LETTERS,
    consoleUrl: environment.TENURE_CONSOLE,
  });
  return task(wire(host), (services, event) => notify(services, ways, BusEvent.parse(event).detail));
}
