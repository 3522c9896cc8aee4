import type { Machine, Observation } from '../../../model/observation.ts';
import { Refusal } from '../../../model/problem.ts';

export interface Situation {
  /** What was there when the operation began. */
  first: Observation;
  latest: Observation;
  /** Changes that a call has carried out. Only those that leave no trace are taken on trust. */
  carriedOut: Set<string>;
}

/** Machines that were picked at the start, as they are now. */
export function asTheyAreNow(picked: Machine[], { latest }: Situation): Machine[] {
  const present = new Map(latest.machines.map((machine) => [machine.platformId, machine]));
  return picked.map(({ name, platformId }) => {
    const machine = present.get(platformId);
    if (machine) return machine;
    throw new Refusal('missing', `The machine ${name} was deleted on the platform during the operation.`);
  });
}
