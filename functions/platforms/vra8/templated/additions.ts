// What the lines of vRA's plan add to a team's usage.
import * as z from 'zod';
import type { Machine } from '../../../../model/observation.ts';
import type { Addition } from '../../../../model/records/payload.ts';
import { Count, isMachineType } from '../wire.ts';
import { changedProperties, type PlanLine } from './plan.ts';

const NOTHING = { machines: 0, cpus: 0, memoryMb: 0, diskGb: 0 };
const Storage = z.object({ bootDiskCapacityInGB: Count }).catch({ bootDiskCapacityInGB: undefined });

const isDiskType = (type: string) => /^Cloud\.(.+\.)?(Disk|Volume)$/.test(type);
const rise = (from: number | undefined, to: number | undefined) => to && Math.max(0, to - (from ?? 0));

export function additionsIn(plan: PlanLine[], machines: Machine[]): Addition[] {
  return plan.flatMap((line): Addition[] => {
    const { resourceType, resourceReason } = line;
    if (resourceReason === 'DELETE' || resourceReason === 'READ') return [];
    if (resourceType === undefined) return [{}];
    if (!isDiskType(resourceType) && !isMachineType(resourceType)) return [];
    if (isCluster(line)) return [{}];
    if (isDiskType(resourceType)) return [diskIn(line)];
    if (resourceReason === 'CREATE') return [newMachineIn(line)];
    // A reason that is missing or new may stand for another machine.
    return ['UPDATE', 'RECREATE'].includes(resourceReason ?? '') ? [changedMachineIn(line, machines)] : [{}];
  });
}

/** The line stands for several resources, which may have no lines of their own. */
function isCluster({ resourceName, oldProperties, newProperties }: PlanLine): boolean {
  const count = Count.parse(newProperties.count) ?? 1;
  return !/\[\d+]$/.test(resourceName) && count > (Count.parse(oldProperties.count) ?? 1);
}

function diskIn({ oldProperties, newProperties }: PlanLine): Addition {
  return {
    ...NOTHING,
    diskGb: rise(Count.parse(oldProperties.capacityGb), Count.parse(newProperties.capacityGb)),
  };
}

/** Unless the template sizes the boot disk, its image does. */
function newMachineIn({ resourceName, newProperties }: PlanLine): Addition {
  return {
    name: resourceName,
    machines: 1,
    cpus: Count.parse(newProperties.cpuCount),
    memoryMb: Count.parse(newProperties.totalMemoryMB),
    diskGb: Storage.parse(newProperties.storage).bootDiskCapacityInGB,
  };
}

function changedMachineIn(line: PlanLine, machines: Machine[]): Addition {
  const machine = machines.find(({ component }) => component === line.resourceName);
  const changed = changedProperties(line);
  const riseOf = (property: string, measure: 'cpus' | 'memoryMb') => {
    const to = Count.parse(line.newProperties[property]);
    const from = machine?.[measure] ?? Count.parse(line.oldProperties[property]);
    return rise(from, to) ?? (changed.includes('flavor') ? undefined : 0);
  };
  return {
    machines: 0,
    cpus: riseOf('cpuCount', 'cpus'),
    memoryMb: riseOf('totalMemoryMB', 'memoryMb'),
    diskGb: ['storage', 'image', 'imageRef'].some((name) => changed.includes(name)) ? undefined : 0,
  };
}
