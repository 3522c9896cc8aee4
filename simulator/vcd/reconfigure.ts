// Changing one machine, in several sections at once or in one.
import { profileIn, vmAt } from './access.ts';
import { refuseDuplicateNames } from './cloning.ts';
import { readCustomization } from './customization.ts';
import type { Vm } from './entities.ts';
import { planHardware, resourceTypes, withItems, withSpec } from './hardware.ts';
import { planNics } from './networks.ts';
import { readPolicies } from './policies.ts';
import { bodyOf, type Routes } from './protocol.ts';
import { badRequest } from './refusal.ts';
import type { Vcd } from './state.ts';
import { change } from './tasks.ts';
import type { Step } from './work.ts';
import type { Xml } from './xml.ts';

type Plan = (vcd: Vcd, vm: Vm, given: Xml) => Step;

export function addReconfigureRoutes(app: Routes, vcd: Vcd): void {
  function route(method: string, path: string, type: string, root: string, plan: Plan): void {
    app.on(method, `/api/vApp/:id/${path}`, async (c) => {
      const body = await bodyOf(c, type, root);
      const vm = vmAt(c);
      return change(c, vm, 'vappUpdateVm', () => plan(vcd, vm, body));
    });
  }

  route('POST', 'action/reconfigureVm', 'vm', 'Vm', planReconfiguration);
  route('PUT', 'networkConnectionSection', 'networkConnectionSection', 'NetworkConnectionSection', planNics);
  route(
    'PUT',
    'guestCustomizationSection',
    'guestCustomizationSection',
    'GuestCustomizationSection',
    planCustomization,
  );
  route(
    'PUT',
    'virtualHardwareSection',
    'virtualHardwareSection',
    'ovf:VirtualHardwareSection',
    (_, vm, given) => {
      const steps = [
        planHardware(vcd, vm, withItems(vm, given.all('ovf:Item'))),
        planExtraConfig(vcd, vm, given),
      ];
      return () => steps.forEach((step) => step());
    },
  );
  route('PUT', 'vmCapabilities', 'vmCapabilitiesSection', 'VmCapabilities', planCapabilities);
  for (const what of ['cpu', 'memory'] as const) {
    route('PUT', `virtualHardwareSection/${what}`, 'rasdItem', 'Item', (_, vm, item) => {
      if (item.integer('rasd:ResourceType') !== resourceTypes[what])
        badRequest(`The item is not of type ${what}.`);
      return planHardware(vcd, vm, withItems(vm, [item]));
    });
  }
}

export function planReconfiguration(vcd: Vcd, vm: Vm, body: Xml): Step {
  const { vdc, machines } = vm.vapp;
  const name =
    body.text('@name') || badRequest("cvc-complex-type.4: Attribute 'name' must appear on element 'Vm'.");
  refuseDuplicateNames(vcd, [...machines.filter((other) => other !== vm), { name }]);
  const description =
    body.text('Description') ?? (vcd.switches.omittedDescriptionIsCleared ? undefined : vm.description);
  const profile = profileIn(body, vdc) ?? vm.profile;
  const items = body.child('ovf:VirtualHardwareSection')?.all('ovf:Item') ?? [];
  const ifPresent = (section: string, plan: Plan) => body.all(section).map((given) => plan(vcd, vm, given));

  const given = body.child('ComputePolicy');
  const policies = given ? readPolicies(given, vdc) : vm.policies;
  const disks = body.child('VmSpecSection')?.child('DiskSection')?.all('DiskSettings') ?? [];
  if (
    vcd.switches.diskNeedsProfile &&
    disks.some((disk) => !disk.text('DiskId') && !disk.child('StorageProfile'))
  )
    badRequest('A new disk needs a storage profile.');

  const steps = [
    ...ifPresent('NetworkConnectionSection', planNics),
    planHardware(vcd, vm, withSpec(withItems(vm, items), body.child('VmSpecSection'), vdc), policies),
    ...ifPresent('ovf:VirtualHardwareSection', planExtraConfig),
    ...ifPresent('GuestCustomizationSection', planCustomization),
    ...ifPresent('VmCapabilities', planCapabilities),
  ];
  return () => {
    for (const step of steps) step();
    Object.assign(vm, { name, description, profile, policies });
  };
}

/** Entries that are left out stay, and an empty value removes one. */
function planExtraConfig(vcd: Vcd, vm: Vm, section: Xml): Step {
  const given = section
    .all('vmw:ExtraConfig')
    .map((entry) => [entry.needText('@vmw:key'), entry.needText('@vmw:value')] as const);
  return () => {
    const entries = Object.entries({ ...vm.extraConfig, ...Object.fromEntries(given) });
    if (vcd.switches.keepsExtraConfig)
      vm.extraConfig = Object.fromEntries(entries.filter(([, value]) => value));
  };
}

function planCustomization(_: Vcd, vm: Vm, given: Xml): Step {
  const customization = readCustomization(given);
  return () => (vm.customization = customization);
}

function planCapabilities(vcd: Vcd, vm: Vm, given: Xml): Step {
  const hotAdd = {
    cpu: given.flag('CpuHotAddEnabled') ?? false,
    memory: given.flag('MemoryHotAddEnabled') ?? false,
  };
  if (vm.power !== 'off' && (hotAdd.cpu !== vm.hotAdd.cpu || hotAdd.memory !== vm.hotAdd.memory))
    vcd.wrongState(`The hot-add settings of "${vm.name}" cannot be changed. Stop the VM and try again.`);
  return () => (vm.hotAdd = hotAdd);
}
