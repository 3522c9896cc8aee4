// `run`: an action that a user names, with inputs for its template.
import type { ActionName } from '../../../model/actions.ts';
import type { Offer as Runnable } from '../../../model/api.ts';
import type { Inputs } from '../../../model/fields.ts';
import type { Machine } from '../../../model/observation.ts';
import { invalidInput, Refusal } from '../../../model/problem.ts';
import { listOf } from '../../../model/wording.ts';
import type { Checked } from '../../lifecycle/ports/adapter.ts';
import type { NeedOf } from '../../rules/goals/change.ts';
import { actions, listOffers, type Offer, templateOf } from './actions.ts';
import type { Vra7Api } from './api.ts';
import { type Found, prepareOffer, requireResource } from './day2.ts';
import { checkInputs, secretsIn, withInputs } from './inputs.ts';
import { checkIdle, workInProgress } from './resources.ts';

export interface RunRequest {
  deploymentId: string;
  change: NeedOf<'run'>;
}

/** Through `run` these would go round Tenure's consent and its receipt. */
function ownActionFor({ bindingId }: Offer, inputs: Inputs = {}): ActionName | undefined {
  if (bindingId === actions.destroy.binding) return 'destroy';
  if (bindingId === actions.scaleIn.binding || bindingId === actions.scaleOut.binding) return 'update-inputs';
  if (bindingId === actions.reconfigure.binding && 'disks' in inputs) return 'add-disk';
  return /^Infrastructure\.\w+\.Action\.Destroy$/.test(bindingId ?? '') ? 'remove-machines' : undefined;
}

const runnable = (offers: Offer[]) => offers.filter((offer) => !ownActionFor(offer)).map(({ name }) => name);

export async function listRunnable(
  api: Vra7Api,
  deploymentId: string,
  machine?: Machine,
): Promise<Runnable[]> {
  const offers = await listOffers(api, machine?.platformId ?? deploymentId);
  return runnable(offers).map((name) => ({ name, machine: machine?.name ?? null }));
}

/** By its name, its id, its binding or the end of that, whatever the case. */
function offerCalled(name: string, offers: Offer[]): Offer | undefined {
  const wanted = name.toLowerCase();
  const [only, ...others] = offers.filter(({ id, name, bindingId }) =>
    [name, id, bindingId, bindingId?.split('.').at(-1)].some((other) => other?.toLowerCase() === wanted),
  );
  if (!only || others.length === 0) return only;
  const ids = listOf([only, ...others].map(({ id }) => id));
  throw invalidInput({
    path: 'name',
    message: `Several actions are called "${name}". Use one of the ids ${ids}.`,
  });
}

async function lookUp(api: Vra7Api, { deploymentId, change }: RunRequest): Promise<Found | Refusal> {
  const { name, inputs, machine, onlyMachine } = change;
  const targets = machine
    ? [machine.platformId]
    : [deploymentId, ...(onlyMachine ? [onlyMachine.platformId] : [])];
  const offered: string[] = [];
  for (const id of targets) {
    const offers = await listOffers(api, id);
    const offer = offerCalled(name, offers);
    const own = offer && ownActionFor(offer, inputs);
    if (own)
      throw new Refusal('unsupported', `${offer.name} is not started through run like this. Use ${own}.`);
    if (offer) return { api, offer, resource: await requireResource(api, id) };
    offered.push(...runnable(offers));
  }
  const where = (machine ?? onlyMachine)?.name;
  return new Refusal(
    'not-on-offer',
    `${api.name} does not offer ${name} on ${where ?? 'the deployment'} now. It offers ${listOf([...new Set(offered)], 40)}.` +
      (where ? '' : ' For a machine’s action, name the machine.'),
  );
}

export async function prepareRun(api: Vra7Api, request: RunRequest) {
  const { deploymentId, change } = request;
  await checkIdle(api, deploymentId);
  const found = await lookUp(api, request);
  if (found instanceof Refusal) throw (await workInProgress(api, deploymentId)) ?? found;
  const fill = (data: Inputs) => withInputs(data, checkInputs(data, change.inputs, ['inputs']).inputs);
  return prepareOffer(found, { deploymentId, fill });
}

const harmless = [
  /^composition\.resource\.action\.deployment\.(changelease|changeowner)$/,
  /^Infrastructure\.\w+\.Action\.(PowerOn|PowerOff|Shutdown|Suspend|Reboot|Reset|CreateSnapshot|InstallTools|CancelReconfigure)$/,
];
const harmlessToReconfigure = ['cpu', 'memory', 'description'];

/** Only vRA's own bindings and fields are known. What a site calls an action or a property says nothing of what it does. */
function mayDelete(binding: string, inputs: Inputs): boolean {
  return binding === actions.reconfigure.binding
    ? Object.keys(inputs).some((name) => !harmlessToReconfigure.includes(name))
    : !harmless.some((pattern) => pattern.test(binding));
}

function additionsOf(binding: string, inputs: Inputs): Checked['additions'] {
  if (mayDelete(binding, inputs)) return undefined;
  const resizes = binding === actions.reconfigure.binding && ('cpu' in inputs || 'memory' in inputs);
  return resizes ? [{ machines: 0, diskGb: 0 }] : [];
}

/** What can be told of an action that cannot be looked up yet. */
export function checkRunByName({ name, inputs = {} }: { name: string; inputs?: Inputs }): Checked {
  return {
    deletes: mayDelete(name, inputs),
    additions: additionsOf(name, inputs),
    secrets: secretsIn(inputs),
  };
}

/** An action that is not on offer is refused only if nothing else is under way that could bring it back. */
export async function checkRun(api: Vra7Api, request: RunRequest, isCertain: boolean): Promise<Checked> {
  const found = await lookUp(api, request);
  if (found instanceof Refusal) {
    if (isCertain && !(await workInProgress(api, request.deploymentId))) throw found;
    return checkRunByName(request.change);
  }
  const { offer } = found;
  const { secrets } = checkInputs((await templateOf(api, offer)).data, request.change.inputs, ['inputs']);
  const [binding, { inputs }] = [offer.bindingId ?? '', request.change];
  return { secrets, deletes: mayDelete(binding, inputs), additions: additionsOf(binding, inputs) };
}
