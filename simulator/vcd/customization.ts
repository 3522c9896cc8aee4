import type { TemplateVm, Vm } from './entities.ts';
import { customizationFields } from './grammar.ts';
import { link, section } from './links.ts';
import { badRequest } from './refusal.ts';
import type { Vcd } from './state.ts';
import { fields, type Xml } from './xml.ts';

const names = customizationFields.split(/\s+/);

/** The whole section: what it leaves out is gone. */
export function readCustomization(given: Xml): Record<string, string> {
  const computerName = given.text('ComputerName');
  if (computerName && !/^(?!\d+$)[a-z\d][a-z\d-]{0,62}$/i.test(computerName))
    badRequest(`"${computerName}" is not a valid computer name.`);
  const present = names.filter((name) => given.child(name));
  return {
    ...Object.fromEntries(present.map((name) => [name, given.text(name) ?? ''])),
    Enabled: String(given.flag('Enabled') ?? false),
  };
}

/** Runs in the guest after a boot, and goes on after the task that started it has ended. */
export function customizeIfDue(vcd: Vcd, vm: Vm): void {
  if (!vm.needsCustomization || vm.customization.Enabled !== 'true') return;
  vm.needsCustomization = false;
  vm.customizationStatus = 'GC_PENDING';
  vcd.world.after(vcd.switches.customizationLagMs, () => {
    vm.customizationStatus = vcd.switches.guestTools ? 'GC_COMPLETE' : 'GC_FAILED';
  });
}

export function customizationView(vm: Vm | TemplateVm): Xml {
  const values: Record<string, string> = { ...vm.customization, VirtualMachineId: vm.uuid };
  return section(
    'GuestCustomizationSection',
    vm,
    fields(Object.fromEntries(names.map((name) => [name, values[name]]))),
    vm.kind === 'vm' && link('edit', vm, '/guestCustomizationSection/', 'guestCustomizationSection'),
  );
}
