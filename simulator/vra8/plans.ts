// What a request would do, as the blueprint service tells it to a request that only plans.
import type { Deployment, Json, Machine, Size } from './records.ts';
import type { Vra } from './state.ts';
import type { PlannedMachine, Template } from './templates.ts';

const DISK = 'Cloud.vSphere.Disk';

const propertiesOf = ({ cpus, memoryMb, image }: Size & Pick<Machine, 'image'>, disks: unknown[]) => ({
  cpuCount: cpus,
  totalMemoryMB: memoryMb,
  image,
  attachedDisks: disks.map((_, index) => ({ source: `\${resource.Disk[${index}].id}` })),
});

function line(resourceReason: string, resourceName = '', resourceType: string, properties: Json = {}): Json {
  return { resourceName, resourceType, resourceReason, ...properties };
}

export function planOf(
  vra: Vra,
  deployment: Deployment | undefined,
  template: Template,
  inputs: Json,
): Json[] {
  const { planShows } = vra.switches;
  const isUpdate = deployment && planShows !== 'a-new-deployment';
  const existing = isUpdate ? vra.machinesOf(deployment).filter(({ origin }) => origin === 'template') : [];
  const wanted = template.machines(inputs);
  const unwanted = existing.filter(({ component }) => !wanted.some((each) => each.component === component));
  const counts = { oldProperties: { count: existing.length }, newProperties: { count: wanted.length } };
  const lines = [
    ...wanted.flatMap((planned) =>
      linesFor(
        vra,
        planned,
        existing.find(({ component }) => component === planned.component),
      ),
    ),
    ...unwanted.map(({ component, type }) =>
      planShows === 'only-updates'
        ? line('UPDATE', component, type, counts)
        : line('DELETE', component, type),
    ),
  ];
  return lines.filter(({ resourceReason }) => planShows !== 'only-updates' || resourceReason !== 'DELETE');
}

function linesFor(vra: Vra, planned: PlannedMachine, machine: Machine | undefined): Json[] {
  const { component, type } = planned;
  const newProperties = propertiesOf(planned, planned.disks);
  if (!machine) {
    const disks = planned.disks.map(({ size }, index) =>
      line('CREATE', `Disk[${index}]`, DISK, { newProperties: { capacityGb: size } }),
    );
    return [line('CREATE', component, type, { newProperties }), ...disks];
  }

  const disks = vra.disksOf(machine);
  const declared = disks.filter(({ origin }) => origin === 'template');
  const oldProperties = propertiesOf(machine, declared);
  const isSame = JSON.stringify(oldProperties) === JSON.stringify(newProperties);
  const reason = machine.image === planned.image ? 'UPDATE' : 'RECREATE';
  const { planShowsAddedDisks, updateRemovesAddedDisks } = vra.switches;
  const dropped = [
    ...declared.filter(({ name }) => !planned.disks.some(({ label }) => label === name)),
    ...disks.filter(({ origin }) => origin === 'action' && planShowsAddedDisks && updateRemovesAddedDisks),
  ];
  return [
    ...(isSame ? [] : [line(reason, component, type, { oldProperties, newProperties })]),
    ...dropped.map((disk) => line('DELETE', disk.component, DISK)),
    ...planned.disks.flatMap(({ label, size }, index) => {
      const disk = declared.find(({ name }) => name === label);
      const properties = {
        oldProperties: disk && { capacityGb: disk.sizeGb },
        newProperties: { capacityGb: size },
      };
      return disk?.sizeGb === size
        ? []
        : [line(disk ? 'UPDATE' : 'CREATE', `Disk[${index}]`, DISK, properties)];
    }),
  ];
}
