// Updating a deployment's inputs applies its template again, which can drop disks and machines, and restart the rest.
import { isDeepStrictEqual } from 'node:util';
import type { Inputs } from '../../../../model/fields.ts';
import type { Disk, Machine, Observation } from '../../../../model/observation.ts';
import { NeedsConsent, Refusal } from '../../../../model/problem.ts';
import type { InventoryItem } from '../../../../model/records/inventory.ts';
import { listOf } from '../../../../model/wording.ts';
import { path } from '../../http.ts';
import { typeInputs } from '../../../rules/input-schema.ts';
import type { Vra8Api } from '../api.ts';
import { Deployment, Request } from '../wire.ts';
import { expectationOf, lossesIn, planKeepingSizes, restartedBy } from './effects.ts';
import { findOffered, schemaOf, type Wish } from './offers.ts';
import { plannerFor } from './plan.ts';
import { additionsIn } from './additions.ts';

export const UPDATE = 'Deployment.Update';

export interface Terms {
  allowDataLoss: boolean;
  allowRestart: boolean;
  seen: Observation;
  inventory: InventoryItem[];
}

const namesOf = (things: { name: string }[]) => listOf(things.map(({ name }) => name));

export async function typeUpdate(api: Vra8Api, asked: Wish, isBusy: boolean) {
  const offered = await findOffered(api, asked, undefined, isBusy);
  const schema = await schemaOf(api, offered);
  return { offered, schema, ...typeInputs({ ...schema, required: [] }, asked.inputs ?? {}, ['inputs']) };
}

export async function checkUpdate(api: Vra8Api, asked: Wish, terms: Terms, isBusy = false) {
  const { offered, schema, inputs: given, secrets } = await typeUpdate(api, asked, isBusy);
  const { machines } = terms.seen;
  checkNoDiskIsDetachable(machines);
  const address = path`/deployment/api/deployments/${asked.deploymentId}`;
  const deployment = await api.require(address, Deployment);
  const history = await api.list(`${address}/requests`, Request, { $orderby: 'createdAt desc' });
  const current = appliedInputs(deployment, history);

  // Whether an input that is left out keeps its value is not known, so all are sent.
  const others = Object.keys(current).filter((name) => name in (schema.properties ?? {}) && !(name in given));
  const all = { ...Object.fromEntries(others.map((name) => [name, current[name] ?? null])), ...given };
  const { inputs, plan } = await planKeepingSizes(plannerFor(api, deployment), all, others, machines);

  const changed = Object.keys(given).filter((name) => !isDeepStrictEqual(current[name], given[name]));
  const added = machines.flatMap((machine) => addedDisksOf(machine, terms.inventory, history));
  const risks = [
    ...(added.length > 0 ? [`the template does not have ${namesOf(added)}`] : []),
    ...machines
      .filter(({ disksInDoubt }) => disksInDoubt)
      .map(({ name }) => `the disks of ${name} are not shown`),
    ...(plan ? lossesIn(plan) : []),
    ...(!plan && changed.length > 0
      ? [`${api.name} gave no plan of it, so Tenure cannot know what changing ${listOf(changed)} does`]
      : []),
    ...(!plan && lastUpdateFailed(deployment, history) ? ['it may undo what an unfinished update did'] : []),
  ];
  if (risks.length > 0 && !terms.allowDataLoss)
    throw new NeedsConsent(
      `This update could drop a disk: ${risks.slice(0, 10).join(', and ')}.`,
      'allowDataLoss',
    );

  const restarted = plan ? restartedBy(plan, machines) : machines.filter(({ power }) => power !== 'off');
  if (restarted.length > 0 && !terms.allowRestart) {
    const undoing = plan ? '' : ', and undo a resize';
    throw new NeedsConsent(`This update may restart ${namesOf(restarted)}${undoing}.`, 'allowRestart');
  }
  return {
    ...offered,
    inputs,
    secrets,
    expects: expectationOf(plan, machines),
    restarts: restarted.length > 0,
    additions: plan && additionsIn(plan, machines),
  };
}

function checkNoDiskIsDetachable(machines: Machine[]): void {
  const precious = machines.flatMap(({ disks }) => disks).find(({ independent }) => independent);
  if (!precious) return;
  const detail = `An update could delete "${precious.name}", which is marked keep or is someone else's. Detach it first.`;
  throw new Refusal('wrong-state', detail);
}

/** Any later action can change the deployment's status, so its requests are asked too. */
function lastUpdateFailed({ status }: Deployment, history: Request[]): boolean {
  const last = history.find(({ actionId }) => actionId === UPDATE);
  return status === 'UPDATE_FAILED' || last?.status === 'FAILED' || last?.status === 'ABORTED';
}

/** A deployment shows the inputs that were last asked for, even by an update that failed. */
function appliedInputs(deployment: Deployment, history: Request[]): Inputs {
  const { inputs } = deployment;
  if (!lastUpdateFailed(deployment, history)) return inputs;
  const applied = history.find(
    (request) =>
      request.status === 'SUCCESSFUL' && (request.actionId === UPDATE || request.name === 'Create'),
  );
  return applied?.inputs ?? inputs;
}

/**
 * vRA lists a disk that was added later among the deployment's resources, and an update deletes it (vendor KB 326049).
 * So being listed does not make a disk the template's. Its plan is not known to show this either.
 */
function addedDisksOf(
  { platformId, disks }: Machine,
  inventory: InventoryItem[],
  history: Request[],
): Disk[] {
  const additions = history.filter(
    ({ actionId, name, resourceIds }) =>
      /Add.Disk$/.test(actionId ?? name) && (resourceIds.length === 0 || resourceIds.includes(platformId)),
  );
  const isOurAddition = (disk: Disk) =>
    inventory.some((item) => item.platformId === disk.platformId && item.named);
  // vRA adds to the name. A request that shows none may have made any disk.
  const wasRequested = ({ name }: Disk) =>
    additions.some(({ inputs }) => typeof inputs?.name !== 'string' || name.startsWith(inputs.name));
  return disks.filter(
    (disk) =>
      !disk.boot &&
      (!disk.adapterState?.declared || disk.stranger === true || isOurAddition(disk) || wasRequested(disk)),
  );
}
