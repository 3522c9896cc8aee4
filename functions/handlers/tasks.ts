// The handlers that Step Functions and EventBridge call.
import middy from '@middy/core';
import * as z from 'zod';
import { CensusJob } from '../../model/fleet.ts';
import {
  ConsoleInput,
  RefreshJob,
  RolloutInput,
  StepFailure,
  StepInput,
  Ticket,
} from '../../model/workflow.ts';
import { admitFromConsole } from '../lifecycle/admission/console.ts';
import { countFleet } from '../lifecycle/automation/census.ts';
import { refreshAll } from '../lifecycle/automation/refresh.ts';
import type { Log } from '../lifecycle/ports/infrastructure.ts';
import { advanceRollout } from '../lifecycle/rollouts/advance.ts';
import type { Ports, Services } from '../lifecycle/services.ts';
import { step } from '../lifecycle/step/index.ts';
import { recordInterruption } from '../lifecycle/step/interruption.ts';
import { tick } from '../lifecycle/automation/tick.ts';
import { SERVICE_RIGHTS } from '../rules/teams/rights.ts';

const HasTicket = z.object({ ticket: Ticket });
const AdmitEvent = z.union([ConsoleInput, RolloutInput]);
const StepEvent = z.union([StepInput, StepFailure]);

/** Whatever is logged for an execution names its deployment, its operation and the action. */
function logFor(event: unknown, log: Log): Log {
  const ticket = HasTicket.safeParse(event).data?.ticket;
  return {
    info: (message, fields) => log.info(message, { ...ticket, ...fields }),
    error: (message, fields) => log.error(message, { ...ticket, ...fields }),
  };
}

export function task<Result>(ports: Ports, run: (services: Services, event: unknown) => Promise<Result>) {
  return middy<unknown, Result>()
    .onError(({ event, error }) => {
      // Middy would take anything that is returned here for the answer.
      logFor(event, ports.log).error('The invocation failed', { error });
    })
    .handler((event) => run({ ...ports, rights: SERVICE_RIGHTS, log: logFor(event, ports.log) }, event));
}

export const stepHandler = (ports: Ports) =>
  task(ports, (services, event) => {
    const input = StepEvent.parse(event);
    return 'failure' in input ? recordInterruption(services, input) : step(services, input);
  });

export const admitHandler = (ports: Ports) =>
  task(ports, async (services, event) => {
    const input = AdmitEvent.parse(event);
    return 'rollout' in input ? advanceRollout(services, input) : admitFromConsole(services, input);
  });

export const tickHandler = (ports: Ports) => task(ports, (services) => tick(services));

export const refreshHandler = (ports: Ports) =>
  task(ports, (services, job) =>
    CensusJob.safeParse(job).success ? countFleet(services) : refreshAll(services, RefreshJob.parse(job)),
  );
