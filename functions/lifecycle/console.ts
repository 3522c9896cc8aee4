import * as z from 'zod';
import { ActionRequest, type Request } from '../../model/actions.ts';
import { Name } from '../../model/fields.ts';
import { Refusal } from '../../model/problem.ts';
import { DeploymentSpec } from '../../model/spec.ts';
import { validate } from '../../model/validate.ts';
import { type ConsoleInput, type Verdict, workflowOf } from '../../model/workflow.ts';
import { admit } from './admit.ts';
import { TryLater } from './ports/adapter.ts';
import type { Services } from './services.ts';
import { verdictOn } from './verdict.ts';

/** Admits what a person typed into the Step Functions console. */
export async function admitFromConsole(services: Services, started: ConsoleInput): Promise<Verdict> {
  const { workflow, execution, startedAt } = started;
  try {
    const asked = readInput(started);
    // A name can be used again 90 days after its execution, so the time is part of the identity.
    const identity = ['console', workflow, execution, startedAt];
    const canCarry = workflowOf(asked.request.action) === workflow;
    const operation = await admit(
      services,
      { ...asked, actor: 'console', trigger: 'console', identity },
      canCarry ? execution : undefined,
    );

    const record = await services.store.deployments.get(operation.deployment);
    const carries = canCarry && record?.queue[0]?.id === operation.id && record.run?.execution === execution;
    if (!carries) return verdictOn(operation);
    return { next: 'continue', ticket: { deployment: record.name, operationId: operation.id } };
  } catch (error) {
    if (error instanceof Refusal) return { next: 'fail', code: error.problem.code, detail: error.message };
    if (error instanceof TryLater)
      return { next: 'fail', code: 'endpoint-unavailable', detail: error.message };
    throw error;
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
  return { deployment, request };
}
