import * as z from 'zod';
import { ActionRequest, type Request } from '../../../model/actions.ts';
import { Name } from '../../../model/fields.ts';
import { invalidInput } from '../../../model/problem.ts';
import { DeploymentSpec } from '../../../model/spec.ts';
import { validate } from '../../../model/validate.ts';
import { type ConsoleInput, type StepResult, workflowOf } from '../../../model/workflow.ts';
import { admit } from './admit.ts';
import type { Services } from '../services.ts';
import { resultOf, resultOfError } from '../step/result.ts';

/** Admits what a person typed into the Step Functions console. */
export async function admitFromConsole(services: Services, started: ConsoleInput): Promise<StepResult> {
  const { workflow, execution, startedAt } = started;
  try {
    const asked = readInput(started);
    // A name can be used again 90 days after its execution, so the time is part of the identity.
    const identity = ['console', workflow, execution, startedAt];
    const operation = await admit(
      services,
      { ...asked, actor: 'console', trigger: 'console', identity },
      { execution },
    );

    const record = await services.store.deployments.get(operation.deployment);
    const carries = record?.work.queue[0]?.id === operation.id && record.work.run?.execution === execution;
    if (!carries) return resultOf(operation);
    const ticket = { deployment: record.name, operationId: operation.id, action: operation.action };
    return { next: 'continue', why: 'may-go-on', ticket };
  } catch (error) {
    return resultOfError(error);
  }
}

function readInput({ workflow, input }: ConsoleInput): { deployment: string; request: Request } {
  if (workflow === 'provision') {
    const spec = validate(DeploymentSpec, input);
    return { deployment: spec.name, request: { action: 'provision', spec } };
  }
  const { deployment, ...fields } = validate(z.looseObject({ deployment: Name }), input);
  const request = validate(
    ActionRequest,
    workflow === 'teardown' ? { action: 'destroy', ...fields } : fields,
  );
  // The right to start one state machine is no right to do another's work.
  if (workflowOf(request.action) !== workflow) {
    const message =
      workflow === 'teardown'
        ? 'Teardown only destroys. Use Day2.'
        : 'Use the Teardown state machine to destroy.';
    throw invalidInput({ path: 'action', message });
  }
  return { deployment, request };
}
