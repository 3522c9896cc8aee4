// What can be refused of a machine's spec without asking vCD.
import { orderSettings } from '../../../model/order.ts';
import { invalidInput } from '../../../model/problem.ts';
import type { MachineSpec, SizeSpec } from '../../../model/spec.ts';

/** Any other field is refused, so that one that is added for another platform is never ignored here. */
const honoured = {
  machine: [
    ...['name', 'image', 'cpus', 'memoryMb', 'size', 'power', 'networks', 'disks', 'hostname'],
    ...['storageProfile', 'placementPolicy', 'customization', 'properties', 'userData'],
    ...orderSettings,
  ],
  network: ['name', 'address', 'addressing'],
  disk: ['name', 'sizeGb', 'keep', 'id'],
};

function checkFields(given: object, known: string[], prefix: string): void {
  const [field] =
    Object.entries(given).find(([name, value]) => value !== undefined && !known.includes(name)) ?? [];
  if (!field) return;
  const advice =
    field === 'constraints' ? ' A machine is placed by its placementPolicy and storageProfile.' : '';
  throw invalidInput({ path: prefix + field, message: `vCD has no such setting.${advice}` });
}

export function checkMemory({ memoryMb }: SizeSpec, prefix: string): void {
  if (memoryMb && memoryMb % 4 !== 0)
    throw invalidInput({ path: `${prefix}memoryMb`, message: 'Must be a multiple of 4 MB.' });
}

/** Looks at all the text inside `value`. */
export function checkIsXmlText(value: unknown, path: string): void {
  if (typeof value === 'object' && value !== null)
    for (const [key, inner] of Object.entries(value)) checkIsXmlText([key, inner].join(''), `${path}.${key}`);
  if (typeof value === 'string' && /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u.test(value))
    throw invalidInput({ path, message: 'The value has a control character, which XML cannot carry.' });
}

export function checkSettings(machine: MachineSpec, field: string): void {
  const { networks = [], disks = [], hostname, userData, properties, customization } = machine;
  checkFields(machine, honoured.machine, `${field}.`);
  networks.forEach((network, index) =>
    checkFields(network, honoured.network, `${field}.networks[${index}].`),
  );
  disks.forEach((disk, index) => checkFields(disk, honoured.disk, `${field}.disks[${index}].`));
  checkMemory(machine, `${field}.`);
  const texts = { userData, properties, customization, 'customization.domain': customization?.domain };
  for (const [name, value] of Object.entries(texts)) checkIsXmlText(value, `${field}.${name}`);
  if (disks.some(({ name }) => name.toLowerCase() === 'boot')) {
    throw invalidInput({
      path: `${field}.disks`,
      message: 'The machine’s own disk is called "boot". Choose another name.',
    });
  }
  if (hostname && !/^(?!\d+$)[^.]{1,63}$/.test(hostname)) {
    throw invalidInput({
      path: `${field}.hostname`,
      message: 'vCD takes one label of up to 63 characters, with no dots, and not only digits.',
    });
  }
}
