import type { PlannedChange } from '../../model/api.ts';
import type { Machine, Resource } from '../../model/observation.ts';
import type { DeploymentSpec } from '../../model/spec.ts';

/** One difference between what was asked and what is there. Adapters turn these into calls. */
export type Change = { key: string } & (
  | { kind: 'create'; spec: DeploymentSpec }
  | { kind: 'power'; machine: Machine; to: 'on' | 'off' | 'suspended'; hard: boolean }
  | { kind: 'restart'; machine: Machine; how: 'reboot' | 'reset' }
  | { kind: 'add-disk'; machine: Machine; name: string; sizeGb: number }
  /** An adapter whose platform deletes running machines makes no call for this. */
  | { kind: 'stop-to-delete'; machine: Machine }
  | { kind: 'delete'; resource: Resource }
);

export type ChangeOf<Kind extends Change['kind']> = Extract<Change, { kind: Kind }>;

export function deletionOf(resource: Resource): ChangeOf<'delete'> {
  return { kind: 'delete', key: `delete ${resource.platformId}`, resource };
}

/** A change as a dry run shows it. */
export function describeChange(change: Change): PlannedChange {
  const harmless = { restarts: false, losesData: false };
  switch (change.kind) {
    case 'create':
      return {
        target: change.spec.name,
        field: 'deployment',
        from: null,
        to: change.spec.catalog.item,
        ...harmless,
      };
    case 'power':
      return {
        target: change.machine.name,
        field: 'power',
        from: change.machine.power,
        to: change.to,
        ...harmless,
      };
    case 'stop-to-delete':
      return {
        target: change.machine.name,
        field: 'power',
        from: change.machine.power,
        to: 'off',
        ...harmless,
      };
    case 'restart':
      return {
        target: change.machine.name,
        field: 'power',
        from: 'on',
        to: change.how,
        ...harmless,
        restarts: true,
      };
    case 'add-disk':
      return {
        target: change.machine.name,
        field: `disks.${change.name}.sizeGb`,
        from: null,
        to: change.sizeGb,
        ...harmless,
      };
    case 'delete': {
      const { name, kind, platformId } = change.resource;
      const losesData = kind === 'machine' || kind === 'disk';
      return { target: name, field: kind, from: platformId, to: null, ...harmless, losesData };
    }
  }
}
