// Machines often have disks and snapshots of the same name, so a line about one says whose it is.
import type { PlannedChange } from '../../../model/api.ts';
import { type Need, ofKind } from '../goals/change.ts';

export function withMachines(lines: PlannedChange[], needs: Need[]): PlannedChange[] {
  const holders = holdersIn(needs);
  return lines.map((line) => {
    const machine = (line.field === 'disk' || line.field === 'snapshot') && holders.get(line.from);
    return machine ? { ...line, machine } : line;
  });
}

/** The machine's name, by the platform id of each disk and snapshot. */
function holdersIn(needs: Need[]): Map<unknown, string> {
  const seen = ofKind(needs, 'delete-deployment').map((need) => need.seen);
  const machines = new Set([
    ...needs.flatMap((need) => ('machine' in need && need.machine) || []),
    ...seen.flatMap((each) => each.machines),
  ]);
  const holders = new Map<unknown, string>();
  for (const { name, platformId, disks, snapshots = [] } of machines)
    for (const part of [{ platformId }, ...disks, ...snapshots]) holders.set(part.platformId, name);
  for (const { platformId, machineId } of seen.flatMap(({ others }) => others)) {
    const name = holders.get(machineId);
    if (name) holders.set(platformId, name);
  }
  return holders;
}
