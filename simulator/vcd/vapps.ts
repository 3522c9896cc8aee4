// Reading vApps and machines, and changing a vApp's own sections.
import { among, isForbidden, isListed, vappAt, vappOrVmAt, vmAt } from './access.ts';
import { customizationView } from './customization.ts';
import type { Vm } from './entities.ts';
import { capabilitiesView, sizeItem, virtualHardwareView } from './hardware-views.ts';
import { leasesView, readLeases } from './leases.ts';
import { section } from './links.ts';
import { networksView, nicsView, planNetworks, readNetworks } from './networks.ts';
import { answer, bodyOf, type Routes } from './protocol.ts';
import { restartLease } from './running.ts';
import { snapshotView } from './snapshots.ts';
import type { Vcd } from './state.ts';
import { change } from './tasks.ts';
import { vappView, vmView } from './views.ts';
import { fields, type Xml } from './xml.ts';

const machineSections: Record<string, (vm: Vm) => Xml> = {
  networkConnectionSection: nicsView,
  guestCustomizationSection: customizationView,
  guestcustomizationstatus: (vm) =>
    section('GuestCustomizationStatusSection', vm, fields({ GuestCustStatus: vm.customizationStatus })),
  vmCapabilities: capabilitiesView,
  virtualHardwareSection: virtualHardwareView,
  'virtualHardwareSection/cpu': (vm) => sizeItem('Item', vm, 'cpu'),
  'virtualHardwareSection/memory': (vm) => sizeItem('Item', vm, 'memory'),
};

export function addVAppRoutes(app: Routes, vcd: Vcd): void {
  app.get('/api/vApp/:id', (c) => {
    const target = vappOrVmAt(c);
    return answer(c, target.kind === 'vm' ? vmView(vcd, target) : vappView(vcd, target));
  });
  for (const [path, view] of Object.entries(machineSections))
    app.get(`/api/vApp/:id/${path}`, (c) => answer(c, view(vmAt(c))));
  app.get('/api/vApp/:id/snapshotSection', (c) => answer(c, snapshotView(vappOrVmAt(c))));

  app.get('/api/vApp/:id/networkConfigSection', (c) => answer(c, networksView(vappAt(c))));
  app.put('/api/vApp/:id/networkConfigSection', async (c) => {
    const body = await bodyOf(c, 'networkConfigSection', 'NetworkConfigSection');
    const vapp = vappAt(c);
    return change(c, vapp, 'vdcUpdateVappNetworkSection', () =>
      planNetworks(vapp, readNetworks(c, body, vapp.networks)),
    );
  });

  // How the vendor's SDK takes one network out of a vApp.
  app.delete('/api/network/:id', (c) => {
    const visible = vcd.vapps.filter((vapp) => isListed(c, vapp) && !isForbidden(c, vapp));
    const { vapp, uuid } = among(
      c,
      visible.flatMap((vapp) => vapp.networks.map((network) => ({ ...network, vapp }))),
    );
    const kept = vapp.networks.filter((network) => network.uuid !== uuid);
    return change(c, vapp, 'vdcUpdateVappNetworkSection', () => planNetworks(vapp, kept));
  });

  app.get('/api/vApp/:id/leaseSettingsSection', (c) => answer(c, leasesView(vappAt(c))));
  app.put('/api/vApp/:id/leaseSettingsSection', async (c) => {
    const leases = readLeases(vcd, await bodyOf(c, 'leaseSettingsSection', 'LeaseSettingsSection'));
    const vapp = vappAt(c);
    return change(c, vapp, 'vdcUpdateVapp', () => () => restartLease(vcd, Object.assign(vapp, leases)));
  });
}
