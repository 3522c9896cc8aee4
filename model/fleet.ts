// The figures on the dashboard. The refresh function logs them once an hour, and the stack makes metrics of that line.
import * as z from 'zod';

export const FLEET_COUNTED = 'The fleet was counted';

export const CensusJob = z.object({ census: z.literal(true) });

export const fleetFigures = {
  deployments: 'Deployments',
  machines: 'Machines',
  running: 'Machines that are on',
  expired: 'Expired',
  failed: 'Failed or missing',
  drifted: 'With drift',
  unreadable: 'Unreadable',
  keptDisks: 'Kept disks',
};
export type FleetFigures = Record<keyof typeof fleetFigures, number>;
