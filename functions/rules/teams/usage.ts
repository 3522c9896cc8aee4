// What counts against a team's quota.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { Refusal } from '../../../model/problem.ts';
import { type Quota, Usage } from '../../../model/teams.ts';
import { creationKey } from '../goals/change.ts';
import { revised } from '../revise.ts';
import { unresolvedCalls } from '../status/status.ts';
import type { Machine } from '../../../model/observation.ts';

export const measures = Usage.keyof().options;
export type Measure = keyof Usage;

export const units: Record<keyof Usage, string> = {
  machines: 'machines',
  cpus: 'CPUs',
  memoryMb: 'MB of memory',
  diskGb: 'GB of disk',
};

/** What a machine counts as while only its image or its template knows its size. */
export const leastMachine: Usage = { machines: 1, cpus: 1, memoryMb: 1, diskGb: 0 };

function combine(parts: Partial<Usage>[], how: (a: number, b: number) => number): Usage {
  const total = { machines: 0, cpus: 0, memoryMb: 0, diskGb: 0 };
  for (const part of parts)
    for (const measure of measures) total[measure] = how(total[measure], part[measure] ?? 0);
  return total;
}

export const sumOf = (parts: Partial<Usage>[]) => combine(parts, (a, b) => a + b);
export const mostOf = (parts: Partial<Usage>[]) => combine(parts, Math.max);
export const beyond = (usage: Partial<Usage>, base: Usage) =>
  mostOf([Object.fromEntries(measures.map((measure) => [measure, (usage[measure] ?? 0) - base[measure]]))]);
export const isNothing = (usage: Usage) => measures.every((measure) => usage[measure] === 0);

export const usageOfMachines = (machines: Machine[]): Partial<Usage>[] =>
  machines.map(({ cpus, memoryMb }) => ({ machines: 1, cpus, memoryMb }));

/** A machine that is off counts, since it can be started. So does a kept disk. Of what is recycled, only the disks do. */
export function usageOf(record: DeploymentRecord): Usage {
  const { gone, keptDisk, observed, outbox } = record;
  // A call that was left running may yet make them.
  const unseen = unresolvedCalls(record).flatMap(({ covers }) =>
    covers.filter((key) => key.startsWith(creationKey(''))),
  );
  const leaving = outbox.transfers.filter(({ direction }) => direction === 'out');
  const { machines = [], looseDisks = [] } = (gone || keptDisk ? undefined : observed.latest) ?? {};
  const disks = [
    ...machines.flatMap((machine) => machine.disks.filter(({ foreign }) => !foreign)),
    ...looseDisks,
    ...leaving,
    ...(keptDisk && !gone ? [keptDisk] : []),
  ];
  return sumOf([
    ...usageOfMachines(record.desired.recycled ? [] : machines),
    ...unseen.map(() => leastMachine),
    ...disks.map(({ sizeGb }) => ({ diskGb: sizeGb })),
  ]);
}

/** Room that an open operation holds. */
export interface Share {
  operationId: string;
  adds?: Usage;
  /** What its deployment used when `adds` was worked out. */
  keeps?: Usage;
}

/** The most that a deployment will use, in whatever order its open operations run, and whichever of them do. */
export function usageWith(record: DeploymentRecord | undefined, shares: Share[]): Usage {
  const total = (some: Share[]) => sumOf(some.map(({ adds = {} }) => adds));
  if (!record) return total(shares);
  const { work, outbox } = record;
  const isIn = (list: { id: string }[], share: Share) => list.some(({ id }) => id === share.operationId);
  const open = shares.filter((share) => !isIn(outbox.ended, share));
  // Part of what the running one adds may be there already, so it counts from how things were when it began.
  const running = open.filter((share) => work.run?.first && isIn(work.queue.slice(0, 1), share));
  const start = mostOf([
    usageOf(running.length > 0 ? revised(record, { observed: { latest: work.run?.first } }) : record),
    // One that waits for an approver is worked out again at its approval.
    ...open.filter((share) => !isIn(work.pending, share)).map(({ keeps = {} }) => keeps),
  ]);
  return sumOf([
    mostOf([usageOf(record), sumOf([start, total(running)])]),
    total(open.filter((share) => !running.includes(share))),
  ]);
}

/** A team that is over one limit can still have more of the others. */
export function checkFits(team: string, quota: Quota, used: Usage, growth: Usage): void {
  const over = measures.filter(
    (measure) => growth[measure] > 0 && used[measure] + growth[measure] > (quota[measure] ?? Infinity),
  );
  if (over.length === 0) return;
  const lines = over.map(
    (measure) =>
      `The team has ${used[measure]} of its ${quota[measure] ?? 0} ${units[measure]}, and this needs ${growth[measure]} more.`,
  );
  const shortfalls = over.map((measure) => ({
    measure,
    left: Math.max(0, (quota[measure] ?? 0) - used[measure]),
    needs: growth[measure],
  }));
  throw new Refusal(
    'quota-exceeded',
    `The team ${team} would be over its quota. ${lines.join(' ')} Open requests and kept disks count.`,
    { remedy: { kind: 'fit-quota', params: { team, over: shortfalls } } },
  );
}
