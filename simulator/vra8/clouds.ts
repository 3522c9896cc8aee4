// What differs when a template's machine has landed in a public cloud. The vendor's Jenkins plugin lists the actions.
import type { Machine } from './records.ts';
import type { Vra } from './state.ts';

interface Cloud {
  componentType: string;
  /** What it calls each of vSphere's actions, where that differs. It lacks those that map to nothing. */
  actions: Record<string, string | null>;
}

const noSnapshots = { 'Snapshot.Create': null, 'Snapshot.Revert': null, 'Snapshot.Delete': null };
const onlyOnVsphere = { ...noSnapshots, Shutdown: null, 'Remote.Console': null, 'Resize.Compute.Disk': null };

export const clouds = {
  vsphere: { componentType: 'Cloud.vSphere.Machine', actions: {} },
  aws: { componentType: 'Cloud.AWS.EC2.Instance', actions: { ...onlyOnVsphere, Suspend: null } },
  azure: {
    componentType: 'Cloud.Azure.Machine',
    actions: { ...onlyOnVsphere, Reboot: 'Restart', Reset: null, 'Compute.Disk.Resize': null },
  },
} satisfies Record<string, Cloud>;

export function cloudOf({ switches }: Vra, { type, origin }: Machine): Cloud {
  return clouds[type === 'Cloud.Machine' && origin === 'template' ? switches.cloud : 'vsphere'];
}
