// The handlers that Step Functions and EventBridge call.
import middy from '@middy/core';
import * as z from 'zod';
import { ConsoleInput, RefreshJob, StepFailure, StepInput, Ticket } from '../../model/workflow.ts';
import { admitFromConsole } from '../lifecycle/admission/console.ts';
import { refreshAll } from '../lifecycle/automation/refresh.ts';
import type { Log } from '../lifecycle/ports/infrastructure.ts';
import type { Services } from '../lifecycle/services.ts';
import { step } from '../lifecycle/step/index.ts';
import { recordInterruption } from '../lifecycle/step/interruption.ts';
import { tick } from '../lifecycle/automation/tick.ts';

const HasTicket = z.object({ ticket: Ticket });
const StepEvent = z.union([StepInput, StepFailure]);

/** Whatever is logged for an execution names its deployment, its operation and the action. */
function logFor(event: unknown, log: Log): Log {
  const ticket = HasTicket.safeParse(event).data?.ticket;
  return {
    info: (message, fields) => log.info(message, { ...ticket, ...fields }),
    error: (message, fields) => log.error(message, { ...ticket, ...fields }),
  };
}

export function task<Result>({ log }: Services, run: (event: unknown) => Promise<Result>) {
  return middy<unknown, Result>()
    .onError(({ event, error }) => {
      // Middy would take anything that is returned here for the answer.
      logFor(event, log).error('The invocation failed', { error });
    })
    .handler(run);
}

export const stepHandler = (services: Services) =>
  task(services, (event) => {
    const input = StepEvent.parse(event);
    const named = { ...services, log: logFor(input, services.log) };
    return 'failure' in input ? recordInterruption(named, input) : step(named, input);
  });

export const admitHandler = (services: Services) =>
  task(services, (event) => admitFromConsole(services, ConsoleInput.parse(event)));

export const tickHandler = (services: Services) => task(services, () => tick(services));

export const refreshHandler = (services: Services) =>
  task(services, (job) => refreshAll(services, RefreshJob.parse(job)));
