// Looks for a write whose answer was lost, by its sign on the resource.
import * as z from 'zod';
import type { Call } from '../../../model/records/call.ts';
import { type Accepted, TryLater } from '../../lifecycle/ports/adapter.ts';
import { sameName } from '../../rules/goals/context.ts';
import { addSeconds } from '../../rules/time.ts';
import type { ArmApi } from './api.ts';
import { ignoreDenial } from './errors.ts';
import { type WriteKeys, requestIdOf, type Sign, targetOf } from './requests.ts';
import { ManagedDisk, managedDisksOf, powerStateOf, sizeNameOf, statusOf } from './vm.ts';
import { AnyResource, isFinal, optional, Word } from './wire.ts';
import { handles } from './writes.ts';

const ACTIVITY_LOG_VERSION = '2015-04-01';
const CLOCK_SKEW_SECONDS = 5 * 60;

const LogEntry = z.object({ httpRequest: optional(z.object({ clientRequestId: Word })) });

export async function findWrite(
  api: ArmApi,
  recoveryKeys: WriteKeys,
  call: Call,
): Promise<Accepted | 'not-there' | 'cannot-tell'> {
  const id = targetOf(recoveryKeys, call);
  if (!(await shows(api, id, recoveryKeys.sign))) return 'not-there';
  if (recoveryKeys.sign.is === 'restarted' && !(await isInActivityLog(api, id, call))) return 'cannot-tell';
  return { handle: handles.onResource, madeId: id };
}

async function shows(api: ArmApi, id: string, sign: Sign): Promise<boolean> {
  switch (sign.is) {
    case 'not-looked-for':
      return false;
    case 'made':
      return (await api.get(id, AnyResource)) !== undefined;
    case 'gone': {
      const resource = await api.get(id, AnyResource);
      return !resource || resource.properties.provisioningState === 'Deleting';
    }
    case 'grown':
      return (await api.get(id, ManagedDisk))?.properties.diskSizeGB === sign.sizeGb;
    default:
      return showsOnMachine(api, id, sign);
  }
}

async function showsOnMachine(api: ArmApi, id: string, sign: Sign): Promise<boolean> {
  const vm = await api.machine(id);
  if (!vm) return false;
  const { provisioningState } = vm.properties;
  const isBusy = !isFinal(provisioningState);
  if (sign.is === 'restarted')
    return isBusy || !sign.before || statusOf(vm, 'ProvisioningState')?.time !== sign.before;
  if (sign.is === 'power' && sign.states.includes(powerStateOf(vm) ?? '')) return true;
  if (sign.is === 'size' && sameName(sizeNameOf(vm) ?? '', sign.name)) return true;
  if (
    'diskId' in sign &&
    managedDisksOf(vm).some((disk) => disk.id === sign.diskId) === (sign.is === 'attached')
  )
    return true;
  if (isBusy)
    throw new TryLater('busy', `An operation is running on ${vm.name}, and may be the one that was sent.`);
  return false;
}

/** A restart leaves no trace but that something ran. Only the log can say that it was ours. */
async function isInActivityLog(api: ArmApi, id: string, call: Call): Promise<boolean> {
  const address = `${api.subscription}/providers/Microsoft.Insights/eventtypes/management/values`;
  const since = addSeconds(call.savedAt, -CLOCK_SKEW_SECONDS);
  const $filter = `eventTimestamp ge '${since}' and resourceUri eq '${id.replaceAll("'", "''")}'`;
  const entries = await api.list(address, ACTIVITY_LOG_VERSION, LogEntry, { $filter }).catch(ignoreDenial);
  return entries?.some(({ httpRequest }) => httpRequest?.clientRequestId === requestIdOf(call)) ?? false;
}
