// Constraints and custom properties. Only what the IaaS service makes can be given them.
import * as z from 'zod';
import { invalidFields } from '../../../model/problem.ts';
import { type DiskSpec, diskSettings } from '../../../model/spec.ts';
import { concealing } from '../properties.ts';
import type { Vra8Api } from './api.ts';
import { checkConstraints } from './iaas/constraints.ts';

/** A machine or a disk in a request. Its fields' paths begin with `prefix`. */
export interface Placed extends Pick<DiskSpec, 'constraints' | 'properties' | 'keep' | 'id'> {
  prefix: string;
}

/** On a template's machine, a disk comes from the IaaS service only if it is to be kept. */
export async function checkDisksOnTemplate(api: Vra8Api, disks: Placed[]): Promise<void> {
  const message = 'On a machine from a catalog item or a blueprint, only a disk with keep can be given this.';
  const errors = disks.flatMap((disk) =>
    diskSettings
      .filter((field) => disk[field] && !disk.keep)
      .map((field) => ({ path: disk.prefix + field, message })),
  );
  if (errors.length > 0) throw invalidFields(errors);
  // An account that has only the catalog is refused now, and not once the machine has been made.
  if (disks.some(({ keep, id }) => keep ?? id))
    await api.require('/iaas/api/block-devices', z.unknown(), { $top: 1 });
}

export async function checkPlacing(api: Vra8Api, things: Placed[]) {
  await checkConstraints(
    api,
    things.flatMap(({ prefix, constraints = [] }) =>
      constraints.map((text, index) => ({ path: `${prefix}constraints[${index}]`, text })),
    ),
  );
  return concealing(things.map(({ prefix, properties }) => ({ path: `${prefix}properties`, properties })));
}
