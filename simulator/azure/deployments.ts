import { checkMayDelete, checkMayWrite, checkNotLocked } from './blockers.ts';
import { type Fields, fieldsAt, same, textAt } from './json.ts';
import { type Preview, preview, whatIf } from './preview.ts';
import {
  accepted,
  addressOf,
  type Ask,
  closeOperation,
  GROUP,
  openOperation,
  page,
  type Route,
} from './protocol.ts';
import { ArmError, invalidTemplate, refusalOf } from './refusal.ts';
import { removeResource } from './resources.ts';
import { Run } from './run.ts';
import { type Cloud, type Deployment, groupIn, isWithin, nameIn, parentOf } from './state.ts';
import { expand } from './template/expand.ts';
import { NotYetKnown } from './template/scope.ts';
import { deploymentView, lastStepView, stepView } from './views.ts';

const DEPLOYMENT = `${GROUP}/providers/Microsoft.Resources/deployments/[^/]+`;
const LARGEST_TEMPLATE_BYTES = 4 * 1024 * 1024;
const MOST_IN_HISTORY = 800;

function recordAt({ cloud, id }: Ask): Deployment {
  const record = cloud.deployments.get(id.toLowerCase());
  if (record) return record;
  throw new ArmError(404, 'DeploymentNotFound', `Deployment '${nameIn(id)}' could not be found.`);
}

function examine({ cloud, id: asked, body }: Ask) {
  const id = `${cloud.requireGroup(asked)}/providers/Microsoft.Resources/deployments/${nameIn(asked)}`;
  if (!/^[\w.()-]{1,64}$/.test(nameIn(id)))
    throw new ArmError(400, 'InvalidDeploymentName', `The deployment name '${nameIn(id)}' is not valid.`);
  const mode = textAt(body, 'properties', 'mode');
  if (!/^(Incremental|Complete)$/i.test(mode))
    throw new ArmError(400, 'InvalidRequestContent', 'The deployment mode is missing or not valid.');
  const template = fieldsAt(body, 'properties', 'template');
  if (Buffer.byteLength(JSON.stringify(template)) > LARGEST_TEMPLATE_BYTES)
    throw new ArmError(
      413,
      'RequestContentTooLarge',
      'The request content size exceeds the maximum size of 4 MB.',
    );
  try {
    const surroundings = { deploymentId: id, time: cloud.world.time, newGuid: () => cloud.world.uuid() };
    const expansion = expand(surroundings, template, fieldsAt(body, 'properties', 'parameters'));
    return { id, mode, expansion, foreseen: preview(cloud, expansion) };
  } catch (error) {
    throw error instanceof NotYetKnown
      ? invalidTemplate("The template function 'reference' is not expected at this location.")
      : error;
  }
}

/** Answers now, or with a Location at which the answer will be. */
function answering({ cloud, url }: Ask, isAsync: boolean, answer: () => Fields): Response {
  if (!isAsync) return Response.json(answer());
  const operation = openOperation(cloud);
  cloud.world.after(cloud.world.settings.taskMs / 2, () =>
    closeOperation(
      cloud,
      operation,
      refusalOf(() => (operation.result = answer())),
    ),
  );
  return new Response(null, {
    status: 202,
    headers: { location: addressOf(url.origin, operation, 'operationResults') },
  });
}

/** Complete mode deletes all else in the group that will go. */
function deleteUndeclared(cloud: Cloud, group: string, { ids }: Preview): void {
  const undeclared = () =>
    cloud
      .all()
      .filter(({ id }) => isWithin(id, group) && !parentOf(id) && !ids.some((kept) => same(kept, id)));
  for (let passes = undeclared().length; passes > 0; passes--)
    for (const resource of undeclared())
      if (!refusalOf(() => checkMayDelete(cloud, resource))) removeResource(cloud, resource);
}

function put(ask: Ask): Response {
  const { cloud, body } = ask;
  const { id, mode, expansion, foreseen } = examine(ask);
  const before = cloud.deployments.get(id.toLowerCase());
  checkMayWrite(cloud, id);
  if (before?.cancel)
    throw new ArmError(
      409,
      'DeploymentActive',
      `The deployment '${nameIn(id)}' cannot be saved, because it is still active.`,
    );
  if (
    !before &&
    [...cloud.deployments.keys()].filter((other) => isWithin(other, groupIn(id))).length >= MOST_IN_HISTORY
  )
    throw new ArmError(
      409,
      'DeploymentQuotaExceeded',
      `Creating the deployment would exceed the quota of '${MOST_IN_HISTORY}'.`,
    );

  const task = cloud.world.beginTask('azure', 'deploy');
  const operation = openOperation(cloud);
  const outline = {
    id,
    mode,
    tags: fieldsAt(body, 'tags'),
    correlationId: cloud.world.uuid(),
    isNested: false,
  };
  const { record } = new Run(cloud, outline, expansion, task, ({ state, error }) => {
    if (state === 'Succeeded' && same(mode, 'Complete')) deleteUndeclared(cloud, groupIn(id), foreseen);
    task.end();
    closeOperation(cloud, operation, error);
    if (state === 'Canceled') operation.status = state;
  });
  return accepted(ask, operation, before ? 200 : 201, deploymentView(cloud, record));
}

function cancel(ask: Ask): Response {
  const { cancel: stop, state } = recordAt(ask);
  if (!stop)
    throw new ArmError(
      409,
      'DeploymentCannotBeCancelled',
      `The deployment cannot be cancelled because it is '${state}'.`,
    );
  stop();
  return new Response(null, { status: 204 });
}

/** Deletes the record and its operations, and never a resource. */
function remove(ask: Ask): Response {
  const { cloud, id } = ask;
  const record = cloud.deployments.get(id.toLowerCase());
  if (!record) return new Response(null, { status: 204 });
  checkNotLocked(cloud, id);
  if (record.cancel)
    throw new ArmError(
      409,
      'DeploymentActive',
      `The deployment '${nameIn(id)}' cannot be deleted while it is active.`,
    );

  const { state } = record;
  const task = cloud.world.beginTask('azure', 'delete-deployment');
  const operation = openOperation(cloud);
  record.state = 'Deleting';
  cloud.world.after(task.ms, () => {
    const { fault } = task;
    record.state = state;
    if (!fault || fault.do === 'slow') cloud.deployments.delete(id.toLowerCase());
    task.end();
    closeOperation(
      cloud,
      operation,
      fault?.do === 'fail' ? new ArmError(409, 'InternalOperationError', fault.message) : undefined,
    );
  });
  return new Response(null, {
    status: 202,
    headers: { location: addressOf(ask.url.origin, operation, 'operationResults') },
  });
}

function listHistory(ask: Ask): Response {
  const { cloud, id: group } = ask;
  const records = [...cloud.deployments].filter(([id]) => isWithin(id, group));
  return page(
    ask,
    records.map(([, record]) => deploymentView(cloud, record)),
  );
}

function listSteps(ask: Ask): Response {
  const record = recordAt({
    ...ask,
    id: `${groupIn(ask.id)}/providers/Microsoft.Resources/deployments/${nameIn(ask.id)}`,
  });
  const steps = record.steps.map((step, index) => stepView(ask.cloud, record, step, index));
  return page(ask, record.state === 'Succeeded' ? [...steps, lastStepView(record)] : steps);
}

function validate(ask: Ask): Response {
  return answering(ask, ask.cloud.switches.validateIsAsync, () => {
    const validatedResources = examine(ask).foreseen.ids.map((id) => ({ id: ask.cloud.spell(id) }));
    return { properties: { provisioningState: 'Succeeded', validatedResources } };
  });
}

function askWhatIf(ask: Ask): Response {
  const { cloud, id, body } = ask;
  const format = textAt(body, 'properties', 'whatIfSettings', 'resultFormat');
  return answering(ask, cloud.switches.whatIfIsAsync, () => {
    let result: Fields = {};
    const refusal = refusalOf(() => (result = whatIf(cloud, id, examine(ask).foreseen, format)));
    return refusal ? { status: 'Failed', error: refusal.body } : result;
  });
}

export const deploymentRoutes: Route[] = [
  ['GET', `${GROUP}(/providers/Microsoft.Resources/deployments)`, listHistory],
  ['PUT', DEPLOYMENT, put],
  ['GET', DEPLOYMENT, (ask) => Response.json(deploymentView(ask.cloud, recordAt(ask)))],
  ['DELETE', DEPLOYMENT, remove],
  ['POST', `${DEPLOYMENT}(/validate)`, validate],
  ['POST', `${DEPLOYMENT}(/whatIf)`, askWhatIf],
  ['POST', `${DEPLOYMENT}(/cancel)`, cancel],
  ['GET', `${DEPLOYMENT}(/operations)`, listSteps],
  // The SDKs leave the provider out.
  ['GET', `${GROUP}/deployments/[^/]+(/operations)`, listSteps],
];
