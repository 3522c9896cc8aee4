// Terraform's and OpenTofu's state. It holds secrets, so nothing leaves here but addresses and platform ids, and
// no message quotes it.
import * as z from 'zod';
import { formatPath } from '../../model/validate.ts';
import { InvalidFile } from '../text.ts';
import { addressOf, isAddress } from './address.ts';
import { idAttributesOf } from './types.ts';

export interface StateResource {
  address: string;
  /** Read only for a type that Tenure takes over. Another's id can be a secret, as a random_string's is. */
  platformId?: string;
  /** It has been replaced, and Terraform has yet to destroy it. */
  isDeposed: boolean;
  dependsOn: string[];
}

const Key = z.union([z.string(), z.number()]).nullish();
const Addresses = z.array(z.string()).nullish();
const Id = z.string().min(1).optional().catch(undefined);
const Attributes = z.object({ id: Id, deployment_id: Id, href: Id }).nullish();
const header = { mode: z.enum(['managed', 'data', 'ephemeral']), type: z.string(), name: z.string() };

/** Format 4, which is terraform.tfstate and what `terraform state pull` prints. */
const Stored = z.object({
  resources: z
    .array(
      z.object({
        ...header,
        module: z.string().optional(),
        instances: z.array(
          z.object({
            index_key: Key,
            deposed: z.string().optional(),
            attributes: Attributes,
            attributes_flat: Attributes,
            dependencies: Addresses,
          }),
        ),
      }),
    )
    .nullish(),
});

/** One module of what `terraform show -json` prints. */
const ShownModule = z.object({
  address: z.string().optional(),
  resources: z
    .array(
      z.object({
        ...header,
        index: Key,
        deposed_key: z.string().optional(),
        values: Attributes,
        depends_on: Addresses,
      }),
    )
    .default([]),
  child_modules: z.array(z.unknown()).default([]),
});

const Shown = z.object({ values: z.object({ root_module: z.unknown() }).optional() });

/** Every instance of a managed resource. A data source is only something that Terraform reads. */
export function resourcesIn(file: string, state: Record<string, unknown>): StateResource[] {
  const fault = whyUnreadable(state);
  if (fault) throw new InvalidFile(`${file}: ${fault}`);

  function read<Schema extends z.ZodType>(schema: Schema, data: unknown): z.output<Schema> {
    const result = schema.safeParse(data);
    if (result.success) return result.data;
    throw new InvalidFile(
      `${file}: ${formatPath(result.error.issues[0]?.path ?? [])} is not as Terraform writes it.`,
    );
  }
  const resources =
    'format_version' in state
      ? fromShown(read(Shown, state), (module) => read(ShownModule, module))
      : fromStored(read(Stored, state));
  const odd = resources.findIndex(({ address }) => !isAddress(address));
  if (odd === -1) return resources;
  throw new InvalidFile(
    `${file}: In resource number ${odd + 1}, the module, type or name is not as Terraform writes it.`,
  );
}

function whyUnreadable(state: Record<string, unknown>): string | undefined {
  const pull = 'Save the state with: terraform state pull';
  if ('encrypted_data' in state) return 'This state is encrypted. Save it in the clear with: tofu state pull';
  if ('planned_values' in state) return `This is a plan, not a state. ${pull}`;
  if ('backend' in state) return `This file only says where the state is kept. ${pull}`;
  if ('format_version' in state || Number(state.version) === 4) return undefined;
  return Number.isInteger(state.version)
    ? `This state is in format ${Number(state.version)}, and Tenure reads format 4. With Terraform 0.12 or later, save it with: terraform show -json`
    : 'The file is neither a Terraform state nor a list from: tenure import --dry-run --json';
}

function fromStored({ resources }: z.infer<typeof Stored>): StateResource[] {
  return (resources ?? []).filter(isManaged).flatMap(({ module, type, name, instances }) =>
    instances.map((instance) => ({
      address: addressOf(module, type, name, instance.index_key),
      platformId: platformIdIn(type, instance.attributes ?? instance.attributes_flat),
      isDeposed: Boolean(instance.deposed),
      dependsOn: instance.dependencies ?? [],
    })),
  );
}

function fromShown(
  { values }: z.infer<typeof Shown>,
  readModule: (data: unknown) => z.infer<typeof ShownModule>,
): StateResource[] {
  // The list grows as it is walked, so no depth of modules can exhaust the stack.
  const modules = [readModule(values?.root_module ?? {})];
  for (const module of modules) for (const child of module.child_modules) modules.push(readModule(child));

  return modules.flatMap(({ address: module, resources }) =>
    resources.filter(isManaged).map((resource) => ({
      address: addressOf(module, resource.type, resource.name, resource.index),
      platformId: platformIdIn(resource.type, resource.values),
      isDeposed: Boolean(resource.deposed_key),
      dependsOn: resource.depends_on ?? [],
    })),
  );
}

function isManaged({ mode }: { mode: string }): boolean {
  return mode === 'managed';
}

function platformIdIn(type: string, attributes: z.infer<typeof Attributes>): string | undefined {
  return idAttributesOf(type)
    .map((name) => attributes?.[name])
    .find((id) => id !== undefined);
}
