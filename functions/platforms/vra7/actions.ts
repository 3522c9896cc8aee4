// An action's id differs between installations, and one that cannot run now is simply not listed.
import * as z from 'zod';
import { path } from '../http.ts';
import type { Vra7Api } from './api.ts';
import { addressOf } from './resources.ts';
import { Action, Template } from './wire.ts';

/** Sites rename actions, so the binding counts first. */
export interface Known {
  binding: string;
  name: string;
}

const machine = (binding: string, name: string) => ({
  binding: `Infrastructure.Machine.Action.${binding}`,
  name,
});
const virtual = (binding: string, name: string) => ({
  binding: `Infrastructure.Virtual.Action.${binding}`,
  name,
});
const deployment = (binding: string, name: string) => ({
  binding: `composition.resource.action.deployment.${binding}`,
  name,
});

export const actions = {
  powerOn: machine('PowerOn', 'Power On'),
  powerOff: machine('PowerOff', 'Power Off'),
  shutDown: machine('Shutdown', 'Shutdown'),
  suspend: machine('Suspend', 'Suspend'),
  reboot: machine('Reboot', 'Reboot'),
  reset: machine('Reset', 'Power Cycle'),
  reconfigure: machine('Reconfigure', 'Reconfigure'),
  createSnapshot: virtual('CreateSnapshot', 'Create Snapshot'),
  revertSnapshot: virtual('RevertSnapshot', 'Revert To Snapshot'),
  deleteSnapshot: virtual('DeleteSnapshot', 'Delete Snapshot'),
  destroyMachine: virtual('Destroy', 'Destroy'),
  changeLease: deployment('changelease', 'Change Lease'),
  scaleOut: deployment('scaleout', 'Scale Out'),
  scaleIn: deployment('scalein', 'Scale In'),
  destroy: deployment('destroy', 'Destroy'),
} satisfies Record<string, Known>;

/** An action that a resource offers now. */
export interface Offer extends Action {
  address: string;
}

const Actions = z.object({ content: z.array(Action) });

export async function listOffers(api: Vra7Api, resourceId: string): Promise<Offer[]> {
  const address = `${addressOf(resourceId)}/actions`;
  const { content = [] } = (await api.get(address, Actions)) ?? {};
  return offersAmong(content, resourceId);
}

/** Console links are listed too, and cannot be requested. */
export function offersAmong(listed: Action[], resourceId: string): Offer[] {
  return listed
    .filter(({ type }) => type !== 'EXTENSION')
    .map((action) => ({ ...action, address: addressOf(resourceId) + path`/actions/${action.id}` }));
}

export function offerOf({ binding, name }: Known, offers: Offer[]): Offer | undefined {
  // Of two that only share its name, either could be a site's own action that does something else.
  const [named, another] = offers.filter((offer) => offer.name === name);
  return offers.find(({ bindingId }) => bindingId === binding) ?? (another ? undefined : named);
}

export function templateOf(api: Vra7Api, { address }: Offer): Promise<Template> {
  return api.require(`${address}/requests/template`, Template);
}
