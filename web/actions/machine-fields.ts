// A machine that Tenure makes from an image, for a new deployment or one that exists.
import type { CatalogEntry } from '../../client/index.ts';
import type { MachineSpec } from '../../model/spec.ts';
import type { FieldSpec } from '../ui/field.tsx';
import type { Values } from '../ui/form.tsx';
import { numberIn, textIn } from '../ui/typed.ts';

export function namesOf(catalog: CatalogEntry[], kind: CatalogEntry['kind']): string[] {
  return [...new Set(catalog.filter((entry) => entry.kind === kind).map(({ name }) => name))];
}

export function machineFields(at: string, catalog: CatalogEntry[]): FieldSpec[] {
  const choice = (
    field: string,
    label: string,
    kind: CatalogEntry['kind'],
    blank: string,
    isRequired = false,
  ): FieldSpec[] => {
    const names = namesOf(catalog, kind);
    const options = names.length > 0 ? [{ value: '', text: blank }, ...names] : undefined;
    return options || isRequired ? [{ path: `${at}.${field}`, label, options, isRequired }] : [];
  };
  return [
    { path: `${at}.name`, label: 'Machine name', isRequired: true },
    ...choice('image', 'Image', 'image', 'Choose…', true),
    ...choice('size', 'Size', 'size', 'By CPUs and memory'),
    { path: `${at}.cpus`, label: 'CPUs', kind: 'number' },
    { path: `${at}.memoryMb`, label: 'Memory (MB)', kind: 'number' },
    ...choice('networks[0].name', 'Network', 'network', 'Default'),
    ...choice('placementPolicy', 'Placement policy', 'placement-policy', 'Default'),
    ...choice('storageProfile', 'Storage profile', 'storage-profile', 'Default'),
    { path: `${at}.disks[0].sizeGb`, label: 'Data disk (GB)', kind: 'number', placeholder: 'None' },
    { path: `${at}.dependsOn`, label: 'Depends on', placeholder: 'Such as db, cache' },
    { path: `${at}.startDelay`, label: 'Start delay for dependents', placeholder: 'Such as 1m' },
    {
      path: `${at}.shutdown`,
      label: 'If it does not shut down',
      options: [
        { value: '', text: 'Cut the power' },
        { value: 'graceful-only', text: 'Leave it on' },
      ],
    },
  ];
}

export function machineIn(at: string, values: Values): MachineSpec {
  const typed = (field: string) => values[`${at}.${field}`];
  const [network, sizeGb] = [textIn(typed('networks[0].name')), numberIn(typed('disks[0].sizeGb'))];
  return {
    name: textIn(typed('name')) ?? '',
    image: textIn(typed('image')),
    size: textIn(typed('size')),
    cpus: numberIn(typed('cpus')),
    memoryMb: numberIn(typed('memoryMb')),
    placementPolicy: textIn(typed('placementPolicy')),
    storageProfile: textIn(typed('storageProfile')),
    networks: network ? [{ name: network }] : undefined,
    disks: sizeGb === undefined ? undefined : [{ name: 'data', sizeGb }],
    dependsOn: textIn(typed('dependsOn'))
      ?.split(',')
      .flatMap((name) => textIn(name) ?? []),
    startDelay: textIn(typed('startDelay')),
    shutdown: typed('shutdown') === 'graceful-only' ? 'graceful-only' : undefined,
  };
}
