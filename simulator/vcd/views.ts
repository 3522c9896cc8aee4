// vApps and machines as a GET shows them.
import { customizationView } from './customization.ts';
import { machinesOf, type Disk, type VApp, type Vm } from './entities.ts';
import { capabilitiesView, operatingSystemView, specView, virtualHardwareView } from './hardware-views.ts';
import { leasesView } from './leases.ts';
import { identityOf, link, linkTo, mediaType, pointerTo, reference, timestamp } from './links.ts';
import { networksView, nicsView } from './networks.ts';
import { policiesView } from './policies.ts';
import { productSections } from './properties.ts';
import { snapshotView } from './snapshots.ts';
import { startupView } from './startup.ts';
import type { Vcd } from './state.ts';
import { statusNumbers, statusOf } from './status.ts';
import { tasksView } from './tasks.ts';
import { element, fields, type Content, type Xml } from './xml.ts';

/** Only those that are valid in its present state. */
function actionLinks(target: VApp | Vm): Content {
  const machines = machinesOf(target);
  const power = (action: string) => link(`power:${action}`, target, `/power/action/${action}`);
  const canStart = machines.some((vm) => vm.power !== 'on');
  return [
    canStart && power('powerOn'),
    machines.some((vm) => vm.power === 'on') &&
      ['powerOff', 'shutdown', 'reboot', 'reset', 'suspend'].map(power),
    machines.some((vm) => vm.power === 'suspended') &&
      link('discardState', target, '/action/discardSuspendedState'),
    (canStart || target.kind === 'vapp') && link('deploy', target, '/action/deploy', 'deployVAppParams'),
    target.deployed
      ? link('undeploy', target, '/action/undeploy', 'undeployVAppParams')
      : link('remove', target),
    linkTo('edit', target),
    link('snapshot:create', target, '/action/createSnapshot', 'createSnapshotParams'),
    machines.some(({ snapshot }) => snapshot) && [
      link('snapshot:revertToCurrent', target, '/action/revertToCurrentSnapshot'),
      link('snapshot:removeAll', target, '/action/removeAllSnapshots'),
    ],
  ];
}

export function ownerView({ owner }: VApp | Disk): Xml {
  return element('Owner', { type: mediaType('owner') }, element('User', pointerTo(owner)));
}

export function vappView(vcd: Vcd, vapp: VApp): Xml {
  const { creation, deployed, machines } = vapp;
  // The order of Children means nothing, so here it is not the order in which they were made.
  const children = machines.toSorted((a, b) => a.uuid.localeCompare(b.uuid)).map((vm) => vmView(vcd, vm));
  return element(
    'VApp',
    {
      ...identityOf(vapp),
      status: statusNumbers[statusOf(vcd, vapp)],
      deployed,
      ovfDescriptorUploaded: true,
    },
    creation === 'done' && [
      actionLinks(vapp),
      link('recompose', vapp, '/action/recomposeVApp', 'recomposeVAppParams'),
    ],
    creation === 'failed' && link('remove', vapp),
    linkTo('up', vapp.vdc),
    link('down', vapp, '/owner', 'owner'),
    link('down', vapp, '/metadata', 'metadata'),
    fields({ Description: vapp.description }),
    tasksView(vapp),
    leasesView(vapp),
    startupView(vapp),
    networksView(vapp),
    snapshotView(vapp),
    fields({ DateCreated: timestamp(vapp.createdAt) }),
    ownerView(vapp),
    fields({ InMaintenanceMode: false }),
    children.length > 0 && element('Children', {}, children),
  );
}

export function vmView(vcd: Vcd, vm: Vm): Xml {
  const { deployed, needsCustomization } = vm;
  return element(
    'Vm',
    { ...identityOf(vm), status: statusNumbers[statusOf(vcd, vm)], deployed, needsCustomization },
    actionLinks(vm),
    link('reconfigureVm', vm, '/action/reconfigureVm', 'vm'),
    link('disk:attach', vm, '/disk/action/attach', 'diskAttachOrDetachParams'),
    link('disk:detach', vm, '/disk/action/detach', 'diskAttachOrDetachParams'),
    link('down', vm, '/metadata', 'metadata'),
    linkTo('up', vm.vapp),
    fields({ Description: vm.description }),
    tasksView(vm),
    virtualHardwareView(vm),
    operatingSystemView(vm),
    specView(vm),
    nicsView(vm),
    customizationView(vm),
    productSections(vm.properties),
    snapshotView(vm),
    fields({ DateCreated: timestamp(vm.createdAt), VAppScopedLocalId: vm.uuid }),
    capabilitiesView(vm),
    reference('StorageProfile', vm.profile),
    policiesView(vm.policies),
  );
}
