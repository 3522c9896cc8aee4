// The handlers that Step Functions and EventBridge call.
import middy from '@middy/core';
import { ConsoleInput, RefreshJob, StepInput } from '../../model/workflow.ts';
import { admitFromConsole } from '../lifecycle/console.ts';
import { refreshAll } from '../lifecycle/refresh.ts';
import type { Services } from '../lifecycle/services.ts';
import { step } from '../lifecycle/step/index.ts';
import { tick } from '../lifecycle/tick.ts';

export function task<Result>({ log }: Services, run: (event: unknown) => Promise<Result>) {
  return middy<unknown, Result>()
    .onError(({ error }) => log.error('The invocation failed', { error }))
    .handler(run);
}

export const stepHandler = (services: Services) =>
  task(services, (event) => step(services, StepInput.parse(event)));

export const admitHandler = (services: Services) =>
  task(services, (event) => admitFromConsole(services, ConsoleInput.parse(event)));

export const tickHandler = (services: Services) => task(services, () => tick(services));

export const refreshHandler = (services: Services) =>
  task(services, (job) => refreshAll(services, RefreshJob.parse(job)));
