// A machine that Tenure makes from an image, for a new deployment or one that exists.
import type { CatalogEntry } from '../../client/index.ts';
import type { MachineSpec } from '../../model/spec.ts';
import { Field, type FieldSpec } from '../ui/field.tsx';
import type { Typing, Values } from '../ui/form.tsx';
import { Rows, rowsIn } from '../ui/rows.tsx';
import { flagIn, memoryIn, numberIn, textIn } from '../ui/typed.ts';
import { aboutCpus, aboutDiskGb, aboutMemoryGb } from '../words/doubts.ts';

export const cpusField: FieldSpec = { path: 'cpus', label: 'CPUs', kind: 'number', doubt: aboutCpus };
export const memoryField: FieldSpec = {
  path: 'memoryMb',
  label: 'Memory (GB)',
  kind: 'number',
  // The API would refuse anything else in MB.
  range: { min: 0.004, max: 24 * 1024 },
  doubt: aboutMemoryGb,
};
export const diskSizeField: FieldSpec = {
  path: 'sizeGb',
  label: 'Size (GB)',
  kind: 'number',
  isRequired: true,
  doubt: aboutDiskGb,
};
export const newDiskFields: FieldSpec[] = [
  { path: 'name', label: 'Disk name', isRequired: true },
  diskSizeField,
  { path: 'keep', label: 'Keep it when the machine is destroyed', kind: 'checkbox' },
];

export function namesOf(catalog: CatalogEntry[], kind: CatalogEntry['kind']): string[] {
  return [...new Set(catalog.filter((entry) => entry.kind === kind).map(({ name }) => name))];
}

function fieldsFrom(catalog: CatalogEntry[]): Record<'machine' | 'network', FieldSpec[]> {
  /** With no `blank` it is required, and is typed if the catalog lists none. */
  function choice(path: string, label: string, kind: CatalogEntry['kind'], blank?: string): FieldSpec[] {
    const names = namesOf(catalog, kind);
    const options = names.length > 0 ? [{ value: '', text: blank ?? 'Choose…' }, ...names] : undefined;
    return options || !blank ? [{ path, label, options, isRequired: !blank }] : [];
  }
  return {
    machine: [
      { path: 'name', label: 'Machine name', isRequired: true },
      ...choice('image', 'Image', 'image'),
      ...choice('size', 'Size', 'size', 'By CPUs and memory'),
      cpusField,
      memoryField,
      ...choice('placementPolicy', 'Placement policy', 'placement-policy', 'Default'),
      ...choice('storageProfile', 'Storage profile', 'storage-profile', 'Default'),
      { path: 'dependsOn', label: 'Depends on', placeholder: 'Such as db, cache' },
      { path: 'startDelay', label: 'Start delay for dependents', placeholder: 'Such as 1m' },
      {
        path: 'shutdown',
        label: 'If it does not shut down',
        options: [
          { value: '', text: 'Cut the power' },
          { value: 'graceful-only', text: 'Leave it on' },
        ],
      },
    ],
    network: [
      ...choice('name', 'Network', 'network'),
      { path: 'address', label: 'Address', placeholder: 'Automatic' },
    ],
  };
}

export function MachineRows({ form, catalog }: { form: Typing; catalog: CatalogEntry[] }) {
  const { machine, network } = fieldsFrom(catalog);
  const under = (fields: FieldSpec[]) => (at: string) =>
    fields.map((field) => <Field key={field.path} {...field} {...form.bind(`${at}.${field.path}`)} />);
  return (
    <Rows form={form} path="machines" noun="machine" addText="Add another machine" least={1} isFramed>
      {(at) => (
        <>
          {under(machine)(at)}
          <Rows
            form={form}
            path={`${at}.networks`}
            label="Networks"
            hint="With none, it gets the default."
            noun="network"
          >
            {under(network)}
          </Rows>
          <Rows form={form} path={`${at}.disks`} label="Data disks" noun="disk">
            {under(newDiskFields)}
          </Rows>
        </>
      )}
    </Rows>
  );
}

export const machinesToAdd = (catalog: CatalogEntry[]) => ({
  controls: (form: Typing) => <MachineRows form={form} catalog={catalog} />,
});

export const machinesIn = (values: Values) =>
  rowsIn(values, 'machines', 1).map((at) => machineIn(at, values));

function machineIn(at: string, values: Values): MachineSpec {
  const typed = (field: string) => values[`${at}.${field}`];
  const networks = rowsIn(values, `${at}.networks`).map((row) => ({
    name: textIn(values[`${row}.name`]) ?? '',
    address: textIn(values[`${row}.address`]),
  }));
  const disks = rowsIn(values, `${at}.disks`).map((row) => ({
    name: textIn(values[`${row}.name`]) ?? '',
    sizeGb: numberIn(values[`${row}.sizeGb`]),
    keep: flagIn(values[`${row}.keep`]),
  }));
  return {
    name: textIn(typed('name')) ?? '',
    image: textIn(typed('image')),
    size: textIn(typed('size')),
    cpus: numberIn(typed('cpus')),
    memoryMb: memoryIn(typed('memoryMb')),
    placementPolicy: textIn(typed('placementPolicy')),
    storageProfile: textIn(typed('storageProfile')),
    networks: networks.length > 0 ? networks : undefined,
    disks: disks.length > 0 ? disks : undefined,
    dependsOn: textIn(typed('dependsOn'))
      ?.split(',')
      .flatMap((name) => textIn(name) ?? []),
    startDelay: textIn(typed('startDelay')),
    shutdown: typed('shutdown') === 'graceful-only' ? 'graceful-only' : undefined,
  };
}
