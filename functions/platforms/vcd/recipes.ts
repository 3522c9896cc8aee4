// Turns the names in a machine's spec into vCD's references, and refuses now what vCD would refuse late.
import * as z from 'zod';
import type { AdapterData } from '../../../model/observation.ts';
import type { Size } from '../../../model/records/payload.ts';
import { invalidInput } from '../../../model/problem.ts';
import type { MachineSpec } from '../../../model/spec.ts';
import { unlessRefused } from './answers.ts';
import type { VcdApi } from './api.ts';
import { checkCustomization, customizationOf } from './customization.ts';
import { idBehind, pathOf } from './ids.ts';
import { listImages, sourceIn, templateFor } from './images.ts';
import { coresPerSocketOf, sizeOfImage } from './machine.ts';
import { Network, networkFor } from './networks.ts';
import {
  asSize,
  checkAllowed,
  listPolicies,
  pickSize,
  type Policies,
  policyIdOf,
  SYSTEM_DEFAULT,
} from './policies.ts';
import { guestRecipe } from './properties.ts';
import { pick } from './references.ts';
import { checkSettings } from './settings.ts';
import { storageProfilesOf } from './vdcs.ts';
import { all, attribute, type Element, one, textAt } from './xml.ts';
import type { Estimate } from '../../../model/teams.ts';

/** It is stored with its request, so a field that is added has to be optional. */
export const Recipe = z.object({
  source: z.string(),
  /** The template's own settings. */
  customization: z.record(z.string(), z.string()),
  templateNetworks: z.array(z.string()),
  networks: z.array(Network),
  coresPerSocket: z.number().optional(),
  /** What the spec and the guest call each property. Their values stay in the spec. */
  properties: z.array(z.object({ given: z.string(), name: z.string(), isPassword: z.boolean() })).optional(),
  /** How the user data gets to cloud-init, if that is what it is for. */
  cloudInit: z.enum(['property', 'extra-config']).optional(),
  // These are addresses.
  storageProfile: z.string().optional(),
  sizingPolicy: z.string().optional(),
  placementPolicy: z.string().optional(),
});
export type Recipe = z.infer<typeof Recipe>;

export async function recipesFor(
  api: VcdApi,
  vdc: Element,
  adapterState: AdapterData,
  machines: MachineSpec[],
): Promise<{
  recipes: Record<string, Recipe>;
  sizes?: Record<string, Size>;
  imageSizes: Record<string, Estimate>;
}> {
  machines.forEach((machine, index) => checkSettings(machine, `machines[${index}]`));
  const [images, policies] = await Promise.all([
    listImages(api, vdc),
    policiesFor(api, vdc, adapterState, machines),
  ]);
  const read = new Map<string, Promise<Element>>();
  function readOnce(path: string): Promise<Element> {
    const reading = read.get(path) ?? api.require(path);
    read.set(path, reading);
    return reading;
  }

  const [recipes, sizes] = [new Map<string, Recipe>(), new Map<string, Size>()];
  const imageSizes = new Map<string, Estimate>();
  for (const [index, machine] of machines.entries()) {
    const field = `machines[${index}]`;
    const { image = '', storageProfile, size } = machine;
    const template = templateFor(images, image, `${field}.image`);
    const source = sourceIn(await readOnce(pathOf(template.id)), image, template.machine, `${field}.image`);
    const networks: Network[] = [];
    for (const [position, wanted] of (machine.networks ?? []).entries())
      networks.push(await networkFor(readOnce, vdc, wanted, `${field}.networks[${position}]`));
    const { sizing, placement, coresPerSocket, usual } = choosePolicies(
      policies,
      vdc,
      source,
      machine,
      field,
    );

    const recipe: Recipe = {
      source: attribute(source, 'href') ?? '',
      customization: customizationOf(source),
      templateNetworks: all(source, 'NetworkConnectionSection/NetworkConnection').map(
        (nic) => attribute(nic, 'network') ?? 'none',
      ),
      networks,
      coresPerSocket,
      ...guestRecipe(source, machine, field),
      storageProfile:
        storageProfile &&
        pick(storageProfilesOf(vdc), storageProfile, 'storage profile', `${field}.storageProfile`).href,
      sizingPolicy: sizing && api.hrefOf(sizing.id),
      placementPolicy: placement && api.hrefOf(placement.id),
    };
    checkCustomization(machine, recipe, field);
    recipes.set(machine.name, recipe);
    imageSizes.set(machine.name, sizeOfImage(source, sizing ?? usual));
    if (size && sizing) sizes.set(size, asSize(sizing));
  }
  return {
    recipes: Object.fromEntries(recipes),
    imageSizes: Object.fromEntries(imageSizes),
    ...(sizes.size > 0 && { sizes: Object.fromEntries(sizes) }),
  };
}

/** An account that may not list them can still make machines that name none. */
async function policiesFor(
  api: VcdApi,
  vdc: Element,
  adapterState: AdapterData,
  machines: MachineSpec[],
): Promise<Policies> {
  if (machines.some(({ size, placementPolicy }) => size ?? placementPolicy))
    return listPolicies(api, adapterState);
  const usual = attribute(one(vdc, 'DefaultComputePolicy'), 'name') ?? SYSTEM_DEFAULT;
  const listed =
    usual === SYSTEM_DEFAULT ? undefined : await listPolicies(api, adapterState).catch(unlessRefused);
  return listed ?? { sizing: [], placement: [] };
}

function choosePolicies(
  policies: Policies,
  vdc: Element,
  source: Element,
  machine: MachineSpec,
  field: string,
) {
  const [{ size, placementPolicy }, vdcName] = [machine, attribute(vdc, 'name') ?? ''];
  const sizing = size ? pickSize(policies, size, vdcName, `${field}.size`) : undefined;
  const placement = placementPolicy
    ? pick(policies.placement, placementPolicy, `placement policy in ${vdcName}`, `${field}.placementPolicy`)
    : undefined;
  for (const [kind, chosen, name] of [
    ['Sizing', sizing, 'size'],
    ['Placement', placement, 'placementPolicy'],
  ] as const) {
    const isFinal = textAt(source, `ComputePolicy/Vm${kind}PolicyFinal`) === 'true';
    if (isFinal && chosen && chosen.id !== (policyIdOf(source, kind) ?? chosen.id))
      throw invalidInput({
        path: `${field}.${name}`,
        message: 'The template has another policy, and allows no change of it.',
      });
  }

  const otherwise =
    policyIdOf(source, 'Sizing') ?? idBehind('vdcComputePolicy', one(vdc, 'DefaultComputePolicy'));
  checkAllowed(policies, otherwise, machine, `${field}.`);
  const usual = policies.sizing.find(({ id }) => id === otherwise);
  return { sizing, placement, usual, coresPerSocket: usual?.coresPerSocket ?? coresPerSocketOf(source) };
}
