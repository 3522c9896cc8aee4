// Turns the names in a machine's spec into vCD's references, and refuses now what vCD would refuse late.
import { BlockList } from 'node:net';
import * as z from 'zod';
import { invalidInput } from '../../../model/problem.ts';
import type { MachineSpec } from '../../../model/spec.ts';
import { listOf, suggest } from '../../../model/wording.ts';
import { pickByName } from '../pick.ts';
import type { VcdApi } from './api.ts';
import { idIn, pathOf } from './ids.ts';
import { all, attribute, type Element, one, textAt } from './xml.ts';

export const Recipe = z.object({
  source: z.string(),
  /** The template's own settings, in the schema's order. A section that we send replaces them all. */
  customization: z.record(z.string(), z.string()),
  templateNetworks: z.array(z.string()),
  networks: z.array(z.object({ name: z.string(), href: z.string(), hasPool: z.boolean() })),
  storageProfile: z.string().optional(),
});
export type Recipe = z.infer<typeof Recipe>;

export function referencesIn(elements: Element[]) {
  return elements.map((element) => ({
    id: attribute(element, 'href') ?? '',
    name: attribute(element, 'name') ?? '',
  }));
}

export async function listImages(api: VcdApi) {
  const records = await api.query('vAppTemplate');
  return records.map((record) => ({
    id: attribute(record, 'href') ?? '',
    name: `${attribute(record, 'catalogName') ?? ''}/${attribute(record, 'name') ?? ''}`,
  }));
}

export const networksOf = (vdc: Element) => referencesIn(all(vdc, 'AvailableNetworks/Network'));
export const storageProfilesOf = (vdc: Element) =>
  referencesIn(all(vdc, 'VdcStorageProfiles/VdcStorageProfile'));

export async function recipesFor(
  api: VcdApi,
  vdc: Element,
  machines: MachineSpec[],
): Promise<Record<string, Recipe>> {
  const images = await listImages(api);
  const read = new Map<string, Promise<Element>>();
  const readOnce = (path: string) => read.get(path) ?? read.set(path, api.require(path)).get(path);

  const recipes = new Map<string, Recipe>();
  for (const [index, machine] of machines.entries()) {
    const field = `machines[${index}]`;
    checkSettings(machine, field);
    const { image = '', storageProfile } = machine;
    // A template with several machines takes a third part, which names one.
    const template =
      images.find(({ name }) => image.startsWith(`${name}/`)) ??
      pickByName(images, { name: image, what: 'template', field: `${field}.image` });
    const templatePath = `/api/vAppTemplate/${encodeURIComponent(template.id.split('/').at(-1) ?? '')}`;
    const source = sourceIn(
      await readOnce(templatePath),
      image,
      image.slice(template.name.length + 1),
      `${field}.image`,
    );

    const networks: Recipe['networks'] = [];
    for (const [position, wanted] of (machine.networks ?? []).entries()) {
      const at = `${field}.networks[${position}]`;
      const { id: href, name } = pickByName(networksOf(vdc), {
        name: wanted.name,
        what: 'network',
        field: at,
      });
      const scopes = all(await readOnce(pathOf(idIn('network', href))), 'Configuration/IpScopes/IpScope');
      if (wanted.address) checkAddress(wanted.address, scopes, name, at);
      networks.push({ name, href, hasPool: scopes.some((scope) => one(scope, 'IpRanges/IpRange')) });
    }
    recipes.set(machine.name, {
      source: attribute(source, 'href') ?? '',
      customization: customizationOf(source),
      templateNetworks: all(source, 'NetworkConnectionSection/NetworkConnection').map(
        (nic) => attribute(nic, 'network') ?? 'none',
      ),
      networks,
      storageProfile:
        storageProfile &&
        pickByName(storageProfilesOf(vdc), {
          name: storageProfile,
          what: 'storage profile',
          field: `${field}.storageProfile`,
        }).id,
    });
  }
  return Object.fromEntries(recipes);
}

export function checkSize({ size, memoryMb }: Pick<MachineSpec, 'size' | 'memoryMb'>, prefix: string): void {
  if (size)
    throw invalidInput({ path: `${prefix}size`, message: 'vCD has no named sizes. Give cpus and memoryMb.' });
  if (memoryMb && memoryMb % 4 !== 0)
    throw invalidInput({ path: `${prefix}memoryMb`, message: 'Must be a multiple of 4.' });
}

export function checkIsXmlText(text: string | undefined, path: string): void {
  if (text && /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u.test(text)) {
    throw invalidInput({ path, message: 'It has a control character, which XML cannot carry.' });
  }
}

function checkSettings(machine: MachineSpec, field: string): void {
  checkSize(machine, `${field}.`);
  checkIsXmlText(machine.userData, `${field}.userData`);
  if (machine.disks?.some(({ name }) => name.toLowerCase() === 'boot')) {
    throw invalidInput({
      path: `${field}.disks`,
      message: 'The machine’s own disk is called "boot". Choose another name.',
    });
  }
  if (machine.hostname && !/^(?!\d+$)[^.]{1,63}$/.test(machine.hostname)) {
    throw invalidInput({
      path: `${field}.hostname`,
      message: 'vCD takes one label of up to 63 characters, with no dots, and not only digits.',
    });
  }
}

function sourceIn(template: Element | undefined, image: string, machineName: string, path: string): Element {
  const vms = all(template, 'Children/Vm');
  const names = vms.map((vm) => attribute(vm, 'name') ?? '');
  const source = machineName || vms.length !== 1 ? vms[names.indexOf(machineName)] : vms[0];
  if (source) return source;
  const message = machineName
    ? `That template has no machine "${machineName}". ${suggest(machineName, names)}`
    : `That template has several machines. Name one: ${listOf(names.map((name) => `${image}/${name}`))}.`;
  throw invalidInput({ path, message });
}

export function customizationOf(vm: Element): Record<string, string> {
  const settings = all(vm, 'GuestCustomizationSection/*').map((child): [string, string] => [
    child.localName ?? '',
    child.textContent ?? '',
  ]);
  return Object.fromEntries(
    settings.filter(([name]) => !['Info', 'Link', 'VirtualMachineId', 'ComputerName'].includes(name)),
  );
}

function checkAddress(address: string, scopes: Element[], network: string, at: string): void {
  const subnets = scopes.flatMap((scope) => {
    const [gateway, netmask] = [textAt(scope, 'Gateway'), textAt(scope, 'Netmask')];
    const ones = netmask
      ?.split('.')
      .reduce((count, byte) => count + Number(byte).toString(2).replaceAll('0', '').length, 0);
    return gateway && ones ? { gateway, ones } : [];
  });
  const allowed = new BlockList();
  for (const { gateway, ones } of subnets) allowed.addSubnet(gateway, ones);
  if (subnets.some(({ gateway }) => gateway === address)) {
    throw invalidInput({ path: `${at}.address`, message: `${address} is the gateway of ${network}.` });
  }
  if (subnets.length === 0 || allowed.check(address)) return;
  const ranges = subnets.map(({ gateway, ones }) => `${gateway}/${ones}`).join(', ');
  throw invalidInput({
    path: `${at}.address`,
    message: `${address} is not in ${network}, which is ${ranges}.`,
  });
}
