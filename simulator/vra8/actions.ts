// The day-2 actions of a deployment and of a disk, when each is valid, and what it does.
import { growDisk } from './hardware.ts';
import { type InputSchema, inputsOf } from './inputs.ts';
import { DAY_MS, setLease } from './leases.ts';
import { startDeletion, startUpdate } from './provisioning.ts';
import type { Deployment, Disk, Failure, Json, Tag, VraRequest } from './records.ts';
import { accounts } from './seed.ts';
import type { Vra } from './state.ts';
import { doing } from './work.ts';

export interface Action {
  id: string;
  valid: boolean;
  actionType?: 'RESOURCE_EXTENSION';
  schema?: InputSchema;
  perform?: (inputs: Json) => Failure;
  /** In place of `perform`, for an action that the deployment's own status follows. */
  start?: (inputs: unknown, requestedBy: string) => VraRequest;
}

export const capacityGb: InputSchema = { type: 'integer', title: 'Size (GB)', minimum: 1 };

export function deploymentActions(vra: Vra, deployment: Deployment): Action[] {
  const { template } = deployment;
  const power = (to: 'ON' | 'OFF') => ({
    valid: vra.machinesOf(deployment).some((machine) => machine.power !== to),
    perform: doing(() => vra.machinesOf(deployment).forEach((machine) => vra.setPower(machine, to))),
  });
  const actions: Action[] = [
    { id: 'Deployment.PowerOn', ...power('ON') },
    { id: 'Deployment.PowerOff', ...power('OFF') },
    changeLease(vra, deployment),
    {
      id: 'Deployment.ChangeOwner',
      valid: true,
      schema: inputsOf({ 'New Owner': { type: 'string' } }),
      perform({ 'New Owner': owner }) {
        const account = Object.values(accounts).find(({ username }) => username === owner);
        if (!account) return `User ${String(owner)} is not a member of the project.`;
        deployment.ownedBy = account.username;
        return undefined;
      },
    },
    {
      id: 'Deployment.Delete',
      valid: true,
      schema: inputsOf({}, { ignoreDeleteFailures: { type: 'boolean' } }),
      start: (_, user) => startDeletion(vra, deployment, user, 'Deployment.Delete'),
    },
  ];
  if (!template) return actions;
  const start: Action['start'] = (inputs, user) => startUpdate(vra, deployment, template, inputs, user);
  return [...actions, { id: 'Deployment.Update', valid: true, schema: template.schema, start }];
}

function changeLease(vra: Vra, deployment: Deployment): Action {
  const { now, time } = vra.world;
  const minutesLeft = deployment.lease && Math.max(0, Math.floor((deployment.lease.endsAt - now) / 60_000));
  return {
    id: 'Deployment.ChangeLease',
    valid: true,
    schema: inputsOf({
      'Lease Expiration Date': {
        type: 'string',
        format: 'date-time',
        description: minutesLeft === undefined ? 'Never expires' : `Expires in ${minutesLeft} minutes`,
        formatMinimum: time,
        formatMaximum: new Date(now + vra.switches.maxLeaseDays * DAY_MS).toISOString(),
      },
    }),
    perform: doing((inputs: Json) =>
      setLease(vra, deployment, Date.parse(String(inputs['Lease Expiration Date']))),
    ),
  };
}

export function diskActions(disk: Disk): Action[] {
  return [
    {
      id: 'Cloud.vSphere.Disk.Disk.Resize',
      valid: true,
      schema: inputsOf({ capacityGb }),
      perform: (inputs) => growDisk(disk, Number(inputs.capacityGb)),
    },
    { ...updateTags(disk), id: 'Cloud.vSphere.Disk.Update.Tags' },
  ];
}

/** Replaces the whole set, other people's tags included. */
export function updateTags(tagged: { tags: Tag[] }): Omit<Action, 'id'> {
  const tag = inputsOf({ key: { type: 'string' } }, { value: { type: 'string', default: '' } });
  return {
    valid: true,
    schema: inputsOf({ tags: { type: 'array', items: tag } }),
    perform: doing(({ tags }: Json) => (tagged.tags = tags as Tag[])),
  };
}
