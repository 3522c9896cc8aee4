import * as z from 'zod';
import { Management } from './drift.ts';
import {
  alsoWrittenAs,
  DiskSizeGb,
  Flag,
  Inputs,
  Label,
  MOST_MACHINES,
  Name,
  OnOrOff,
  Tags,
  Text,
  uniqueNames,
  wholeNumber,
} from './fields.ts';
import { Customization, Properties } from './guest.ts';
import { LeaseGrant } from './lease.ts';
import { orderFields } from './order.ts';
import { TemplateSpec } from './template.ts';

function complain(context: z.RefinementCtx, path: (string | number)[], message: string): void {
  context.addIssue({ code: 'custom', path, message });
}

/** Where a new machine or disk is put, and what the platform is told of it. */
export const placingFields = {
  constraints: z.array(Text).max(20).optional(),
  properties: Properties.optional(),
};
export const diskSettings = ['constraints', 'properties'] as const;

/** A new disk of `sizeGb`, or the kept one with `id`. */
const DiskSpec = z
  .strictObject({
    name: Name,
    sizeGb: DiskSizeGb.optional(),
    keep: Flag.optional(),
    id: Label.optional(),
    ...placingFields,
  })
  .superRefine((disk, context) => {
    if (!disk.sizeGb && !disk.id)
      complain(context, ['sizeGb'], 'Required: a number, unless it is a kept disk.');
    for (const field of diskSettings.filter((name) => disk.id && disk[name]))
      complain(context, [field], 'A kept disk has been made already. Leave this out.');
  });
export type DiskSpec = z.infer<typeof DiskSpec>;

const NetworkSpec = z
  .preprocess(
    (value) => (typeof value === 'string' ? { name: value } : value),
    z.strictObject({
      name: Text,
      address: z.ipv4('Must be an address such as 10.0.0.5.').optional(),
      /** Where the address comes from, if none is given. */
      addressing: z.enum(['pool', 'dhcp']).optional(),
    }),
  )
  .meta(alsoWrittenAs({ type: 'string', description: 'The network’s name.' }));
export type NetworkSpec = z.infer<typeof NetworkSpec>;

export const sizeFields = {
  cpus: wholeNumber(1, 768).optional(),
  memoryMb: wholeNumber(4, 24 * 1024 * 1024).optional(),
  size: Text.optional(),
};
export type SizeSpec = z.infer<z.ZodObject<typeof sizeFields>>;

export function checkOneSize({ cpus, memoryMb, size }: SizeSpec, context: z.RefinementCtx): void {
  if (size && (cpus ?? memoryMb))
    complain(context, ['size'], 'Give either a named size, or the CPUs and the memory.');
}

export const MachineSpec = z
  .strictObject({
    name: Text,
    image: Text.optional(),
    ...sizeFields,
    power: OnOrOff.optional(),
    ...orderFields,
    networks: z.array(NetworkSpec).max(10).optional(),
    disks: z.array(DiskSpec).max(59).superRefine(uniqueNames).optional(),
    hostname: z.hostname('Must be a host name: letters, digits, hyphens and dots.').optional(),
    storageProfile: Text.optional(),
    placementPolicy: Text.optional(),
    ...placingFields,
    customization: Customization.optional(),
    userData: z
      .string()
      .max(48 * 1024)
      .optional(),
  })
  .superRefine(checkOneSize);
export type MachineSpec = z.infer<typeof MachineSpec>;

export const MachineSpecs = z
  .array(MachineSpec)
  .max(MOST_MACHINES)
  .superRefine(uniqueNames)
  .superRefine((machines, context) => {
    const taken = new Set<string>();
    const checkOnce = (value: string | undefined, key: string, path: (string | number)[]) => {
      if (value && taken.has(`${key} ${value}`)) complain(context, path, `${value} is listed twice.`);
      taken.add(`${key} ${value ?? ''}`);
    };
    machines.forEach(({ networks = [], disks = [] }, at) => {
      networks.forEach(({ name, address }, index) =>
        checkOnce(address, `on ${name}`, [at, 'networks', index, 'address']),
      );
      disks.forEach(({ id }, index) => checkOnce(id, 'disk', [at, 'disks', index, 'id']));
    });
  });

/** Each with what the paths of its fields begin with. */
export function disksIn(machines: MachineSpec[]): (DiskSpec & { prefix: string })[] {
  return machines.flatMap(({ disks = [] }, at) =>
    disks.map((disk, index) => ({ ...disk, prefix: `machines[${at}].disks[${index}].` })),
  );
}

/** For machines that Tenure itself makes. */
export function checkBuildable(machines: MachineSpec[], context: z.RefinementCtx): void {
  machines.forEach(({ name, image }, index) => {
    if (!image) complain(context, ['machines', index, 'image'], 'Required: what to make the machine from.');
    for (const { message } of Name.safeParse(name).error?.issues ?? [])
      complain(context, ['machines', index, 'name'], message);
  });
}

const sourceFields = { version: Label.optional(), inputs: Inputs.optional() };
/** These can hold a password, so no export or message shows them. */
export const guestSettings = ['customization', 'properties', 'userData'] as const;
export const openSettings = [
  'image',
  'networks',
  'hostname',
  'storageProfile',
  'placementPolicy',
  'constraints',
] as const;
export const fixedAtCreation = [...openSettings, ...guestSettings] as const;

export function settingsIn(
  machine: MachineSpec | undefined,
  fields: readonly (keyof MachineSpec)[],
): Partial<MachineSpec> {
  return Object.fromEntries(fields.map((field) => [field, machine?.[field]]));
}

const decidedByOffering = ['catalog', 'blueprint', 'template', 'machines'] as const;

/** A deployment file. On a deployment that exists, what it leaves out stays as it is. */
export const DeploymentFile = z
  .strictObject({
    name: Name,
    /** Left out only beside an offering. */
    endpoint: Name.optional(),
    placement: Text.optional(),
    team: Name.optional(),
    tags: Tags.optional(),
    lease: LeaseGrant.optional(),
    schedule: Name.optional(),
    protected: Flag.optional(),
    waitFor: z.literal('address').optional(),
    catalog: z.strictObject({ item: Text, ...sourceFields }).optional(),
    blueprint: z.strictObject({ name: Text, ...sourceFields }).optional(),
    template: TemplateSpec.optional(),
    machines: MachineSpecs.optional(),
    offering: z.strictObject({ name: Name, inputs: Inputs.optional() }).optional(),
  })
  .superRefine(
    (file, context) => {
      if (!file.offering && file.endpoint === undefined)
        complain(context, ['endpoint'], 'Required: text, unless there is an offering.');
      for (const field of decidedByOffering.filter((name) => file.offering && file[name]))
        complain(context, [field], 'The offering decides this. Use its inputs.');
    },
    // So that a missing endpoint is reported along with the other mistakes.
    { when: ({ value }) => typeof value === 'object' && value !== null && !Array.isArray(value) },
  )
  .superRefine(({ catalog, blueprint, template, machines = [] }, context) => {
    if (catalog && blueprint) complain(context, ['blueprint'], 'Give either catalog or blueprint.');
    if (template && (catalog ?? blueprint))
      complain(context, ['template'], `Give either template or ${catalog ? 'catalog' : 'blueprint'}.`);
    if (!catalog && !blueprint && !template) return;
    machines.forEach((machine, index) => {
      for (const field of fixedAtCreation.filter((name) => machine[name] !== undefined)) {
        // Some catalogs take these, so it is for admission to say.
        if (catalog && field === 'properties') continue;
        complain(
          context,
          ['machines', index, field],
          template
            ? 'The template decides this. Use its parameters.'
            : `The ${catalog ? 'catalog item' : 'blueprint'} decides this. Use its inputs.`,
        );
      }
    });
  });
export type DeploymentSpec = z.infer<typeof DeploymentFile>;

/** One that says enough to make the deployment. */
export const DeploymentSpec = DeploymentFile.superRefine((spec, context) => {
  if (sourceOf(spec) ?? spec.offering) return;
  if (!spec.machines?.length)
    complain(context, ['machines'], 'Required, unless there is a catalog, a blueprint or a template.');
  checkBuildable(spec.machines ?? [], context);
});

/** The name of what decides which machines there are, unless the spec itself does. */
export function sourceOf({ catalog, blueprint, template }: DeploymentSpec): string | undefined {
  return catalog?.item ?? blueprint?.name ?? (template && 'template');
}

/** Its inputs or, for a template, its parameters. */
export function inputsIn({ catalog, blueprint, template }: DeploymentSpec): Inputs {
  return catalog?.inputs ?? blueprint?.inputs ?? template?.parameters ?? {};
}

/** What can be changed on the record alone. `tags` replaces the whole set. */
export const DeploymentPatch = z.strictObject({
  tags: Tags.optional(),
  protected: Flag.optional(),
  owner: Text.optional(),
  team: Name.optional(),
  schedule: Name.nullable().optional(),
  lease: LeaseGrant.optional(),
  management: Management.optional(),
  /** For administrators: it is on this endpoint, so what is absent there counts as gone. */
  endpoint: Name.optional(),
  /** Says that the last failure needs no more attention. */
  failure: z.null().optional(),
  /** For the audit trail. */
  reason: z.string().max(1000).optional(),
});
export type DeploymentPatch = z.infer<typeof DeploymentPatch>;
