// vCD names a task after its own API call, such as vdcRecomposeVapp. Messages say what the task does instead.
import { attribute, type Element } from './xml.ts';

const purposes = new Map(
  Object.entries({
    vappAttachDisk: 'attaching a disk',
    vappCreateSnapshot: 'taking a snapshot',
    vappDeleteVm: 'deleting a machine',
    vappDeploy: 'powering on',
    vappDetachDisk: 'detaching a disk',
    vappDiscardSuspendedState: 'discarding a suspended state',
    vappPowerOff: 'cutting the power',
    vappRebootGuest: 'rebooting the guest',
    vappRemoveAllSnapshots: 'deleting all snapshots',
    vappRemoveSnapshot: 'deleting a snapshot',
    vappReset: 'resetting',
    vappRevertToCurrentSnapshot: 'reverting to a snapshot',
    vappRevertToSnapshot: 'reverting to a snapshot',
    vappShutdownGuest: 'shutting down the guest',
    vappSuspend: 'suspending',
    vappUndeployPowerOff: 'powering off',
    vappUndeploySuspend: 'suspending',
    vappUpdateVm: 'changing a machine',
    vdcComposeVapp: 'creating the vApp',
    vdcCreateDisk: 'creating a disk',
    vdcDeleteDisk: 'deleting a disk',
    vdcDeleteVapp: 'deleting the vApp',
    vdcInstantiateVapp: 'creating the vApp',
    vdcRecomposeVapp: 'adding or removing machines',
    vdcUpdateDisk: 'changing a disk',
    vdcUpdateVapp: 'changing the vApp',
    vdcUpdateVappNetworkSection: 'changing the vApp’s networks',
  }),
);

/** An unknown name is shown as it is, since that is what the portal can be searched for. */
export function purposeOf(task: Element): string {
  const name = attribute(task, 'operationName') ?? 'a change';
  return purposes.get(name) ?? name;
}
