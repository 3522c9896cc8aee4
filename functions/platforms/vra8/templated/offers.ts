// What is on offer depends on state and policy, and input names vary by release, so both are read each time.
import * as z from 'zod';
import type { ActionName } from '../../../../model/actions.ts';
import type { Inputs } from '../../../../model/fields.ts';
import type { Machine } from '../../../../model/observation.ts';
import { invalidInput, Refusal } from '../../../../model/problem.ts';
import { listOf } from '../../../../model/wording.ts';
import type { Subject } from '../../../lifecycle/ports/adapter.ts';
import type { NeedOf } from '../../../rules/goals/change.ts';
import { path } from '../../http.ts';
import { type InputSchema, typeInputs } from '../../../rules/input-schema.ts';
import type { Vra8Api } from '../api.ts';
import { Action } from '../wire.ts';

export interface Target {
  deploymentId: string;
  /** Left out for the deployment itself. */
  resourceId?: string;
  /** Such as `web-1 (off)`. */
  label: string;
}

export interface Wish extends Target {
  /** Its id or, from `run`, the end of its id or its name. */
  actionId: string;
  inputs?: Inputs;
  /** In place of `inputs`, where they depend on the action's schema. */
  fill?: (schema: InputSchema) => Inputs;
  /** A user named the action and gave the inputs. */
  isRun?: boolean;
}

export function targetOf({ platformId: deploymentId = '', name }: Subject, machine?: Machine): Target {
  return machine
    ? { deploymentId, resourceId: machine.platformId, label: `${machine.name} (${machine.power})` }
    : { deploymentId, label: name };
}

export function addressOf({ deploymentId, resourceId }: Target): string {
  return (
    path`/deployment/api/deployments/${deploymentId}` + (resourceId ? path`/resources/${resourceId}` : '')
  );
}

export function wishesToRun(
  { name: actionId, inputs, machine, onlyMachine }: NeedOf<'run'>,
  subject: Subject,
): Wish & { orElse?: Wish } {
  const on = (target?: Machine) => ({ ...targetOf(subject, target), actionId, inputs, isRun: true });
  return { ...on(machine), orElse: onlyMachine && on(onlyMachine) };
}

/** Console links are listed as actions too, and cannot be requested. */
async function listActions(api: Vra8Api, target: Target): Promise<Action[]> {
  const listed = await api.get(`${addressOf(target)}/actions`, z.array(Action));
  return (listed ?? []).filter(({ actionType }) => actionType !== 'RESOURCE_EXTENSION');
}

/** Through `run` these would go round Tenure's care for kept disks, its consent and its receipt. */
const ownActions: [RegExp, ActionName][] = [
  [/^Deployment\.Delete$/, 'destroy'],
  [/^Deployment\.Update$/, 'update-inputs'],
  [/\.(Machine|Instance)\.Delete$/, 'remove-machines'],
  [/\.Remove\.Disk$/, 'remove-disk'],
];

const ownActionFor = (actionId: string) => ownActions.find(([pattern]) => pattern.test(actionId))?.[1];

export async function listRunnable(api: Vra8Api, target: Target): Promise<string[]> {
  return (await listActions(api, target))
    .filter(({ id, valid }) => valid && !ownActionFor(id))
    .map(({ id }) => id);
}

/** By its id, its name or, failing those, the end of its id. */
function actionCalled(name: string, actions: Action[]): Action | undefined {
  const wanted = name.toLowerCase();
  const named = actions.filter((action) =>
    [action.id, action.name, action.displayName].some((other) => other?.toLowerCase() === wanted),
  );
  const matches =
    named.length > 0 ? named : actions.filter(({ id }) => id.toLowerCase().endsWith(`.${wanted}`));
  if (matches.length <= 1) return matches[0];
  throw invalidInput({
    path: 'name',
    message: `Several actions are called "${name}". Use one of ${listOf(matches.map(({ id }) => id))}.`,
  });
}

/** With `isBusy` an action counts although it is not valid now, since none is while a request runs. */
export async function findOffered(api: Vra8Api, asked: Wish, orElse?: Wish, isBusy = false): Promise<Wish> {
  const offered: string[] = [];
  let why = 'to this account';
  for (const candidate of orElse ? [asked, orElse] : [asked]) {
    const actions = await listActions(api, candidate);
    const action = actionCalled(asked.actionId, actions);
    const ownAction = asked.isRun && action && ownActionFor(action.id);
    if (ownAction)
      throw new Refusal('unsupported', `${action.id} is not started through run. Use ${ownAction}.`);
    if (action && (action.valid || isBusy)) return { ...candidate, actionId: action.id };
    if (action) why = 'in its present state';
    offered.push(
      ...actions.filter(({ id, valid }) => (valid || isBusy) && !ownActionFor(id)).map(({ id }) => id),
    );
  }
  const { label, resourceId } = orElse ?? asked;
  const advice = asked.isRun && !resourceId ? ' For a machine’s action, name the machine.' : '';
  throw new Refusal(
    'not-on-offer',
    `${api.name} does not offer ${asked.actionId} on ${label} ${why}. It offers ${listOf(offered, 40)}.${advice}`,
  );
}

export async function schemaOf(api: Vra8Api, asked: Wish): Promise<InputSchema> {
  return (await api.require(addressOf(asked) + path`/actions/${asked.actionId}`, Action)).schema ?? {};
}

/** The action with its real id, and its inputs with their types. */
export async function checkOffered(
  api: Vra8Api,
  asked: Wish,
  orElse?: Wish,
  isBusy = false,
): Promise<Wish & { secrets?: Record<string, string> }> {
  const offered = await findOffered(api, asked, orElse, isBusy);
  const { inputs, fill = inputs && (() => inputs), isRun, actionId } = offered;
  if (!fill) return offered;
  const schema = await schemaOf(api, offered);
  return { ...offered, ...typeInputs(schema, fill(schema), [isRun ? 'inputs' : actionId]) };
}
