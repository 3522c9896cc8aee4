// What is there to build on: the organization, its VDCs, networks and catalog.
import { among, isListed, vdcAt } from './access.ts';
import { customizationView } from './customization.ts';
import type { Template, TemplateVm, Vdc } from './entities.ts';
import { specView, virtualHardwareView } from './hardware-views.ts';
import { identityOf, link, linkTo, mediaType, pointerTo, reference, timestamp } from './links.ts';
import { configurationView, nicsView } from './networks.ts';
import { defaultPolicyOf, policyReference } from './policies.ts';
import { productSections } from './properties.ts';
import { answer, type Call, type Routes } from './protocol.ts';
import { catalog, networks, org, sandbox, SEEDED_AT, templates, vdcs } from './seed.ts';
import { statusNumbers } from './status.ts';
import { element, fields, Href, type Xml } from './xml.ts';

const created = fields({ DateCreated: timestamp(SEEDED_AT) });

export function addOrganizationRoutes(app: Routes): void {
  const show = (path: string, view: (c: Call) => Xml) => app.get(path, (c) => answer(c, view(c)));

  show('/api/org', () =>
    element(
      'OrgList',
      { href: new Href('/api/org/'), type: mediaType('orgList') },
      element('Org', pointerTo(org)),
    ),
  );
  show('/api/org/:id', (c) =>
    element(
      'Org',
      identityOf(among(c, [org])),
      [...vdcs, catalog, ...networks].map((child) => linkTo('down', child)),
      fields({ FullName: 'Acme Corporation' }),
    ),
  );
  show('/api/vdc/:id', (c) => vdcView(c, vdcAt(c)));

  show('/api/vdcStorageProfile/:id', (c) => {
    const profile = among(
      c,
      vdcs.flatMap(({ profiles }) => profiles),
    );
    const Default = vdcs.some(({ defaultProfile }) => defaultProfile === profile);
    return element(
      'VdcStorageProfile',
      identityOf(profile),
      fields({ Enabled: true, Units: 'MB', Limit: 0, Default }),
    );
  });
  show('/api/network/:id', (c) => {
    const network = among(c, networks);
    const configuration = configurationView(network.subnet, 'natRouted');
    return element(
      'OrgVdcNetwork',
      { ...identityOf(network), status: 1 },
      configuration,
      fields({ IsShared: true }),
    );
  });

  show('/api/catalog/:id', (c) =>
    element(
      'Catalog',
      identityOf(among(c, [catalog])),
      linkTo('up', org),
      element(
        'CatalogItems',
        {},
        templates.map(({ item }) => reference('CatalogItem', item)),
      ),
      fields({ IsPublished: false }),
      created,
    ),
  );
  show('/api/catalogItem/:id', (c) => {
    const item = among(
      c,
      templates.map((template) => ({ ...template.item, template })),
    );
    return element(
      'CatalogItem',
      identityOf(item),
      linkTo('up', catalog),
      reference('Entity', item.template),
      created,
    );
  });
  show('/api/vAppTemplate/:id', (c) => {
    const found = among(c, [...templates, ...templates.flatMap(({ machines }) => machines)]);
    return found.kind === 'templateVm' ? templateVmView('VAppTemplate', found) : templateView(found);
  });
}

function vdcView(c: Call, vdc: Vdc): Xml {
  const { entities, switches } = c.var.vcd;
  const made = [...entities.values()].filter(
    (entity) => entity.kind !== 'vm' && entity.vdc === vdc && isListed(c, entity),
  );
  const contents = [...(vdc === sandbox ? templates : []), ...made];
  const capacity = (name: string, Units: string) =>
    element(name, {}, fields({ Units, Allocated: 0, Limit: 0, Reserved: 0, Used: 0, Overhead: 0 }));
  return element(
    'Vdc',
    { ...identityOf(vdc), status: 1 },
    linkTo('up', org),
    link('add', vdc, '/action/instantiateVAppTemplate', 'instantiateVAppTemplateParams'),
    link('add', vdc, '/action/composeVApp', 'composeVAppParams'),
    link('add', vdc, '/disk', 'diskCreateParams'),
    fields({ AllocationModel: 'AllocationVApp' }),
    element('ComputeCapacity', {}, capacity('Cpu', 'MHz'), capacity('Memory', 'MB')),
    element(
      'ResourceEntities',
      {},
      contents.map((entity) => reference('ResourceEntity', entity)),
    ),
    element(
      'AvailableNetworks',
      {},
      vdc.networks.map((network) =>
        element('Network', { ...identityOf(network), type: mediaType('network') }),
      ),
    ),
    fields({ NicQuota: 0, NetworkQuota: 1000, VmQuota: switches.vmQuota, IsEnabled: true }),
    element(
      'VdcStorageProfiles',
      {},
      vdc.profiles.map((profile) => reference('VdcStorageProfile', profile)),
    ),
    policyReference('DefaultComputePolicy', defaultPolicyOf(c.var.vcd, vdc)),
  );
}

function templateView(template: Template): Xml {
  return element(
    'VAppTemplate',
    {
      ...identityOf(template),
      status: statusNumbers.POWERED_OFF,
      ovfDescriptorUploaded: true,
      goldMaster: false,
    },
    linkTo('up', sandbox),
    linkTo('catalogItem', template.item),
    element(
      'Children',
      {},
      template.machines.map((vm) => templateVmView('Vm', vm)),
    ),
    created,
  );
}

/** Read on its own, a template's machine is a `VAppTemplate`. */
function templateVmView(name: string, vm: TemplateVm): Xml {
  return element(
    name,
    { ...identityOf(vm), status: statusNumbers.POWERED_OFF },
    nicsView(vm),
    customizationView(vm),
    virtualHardwareView(vm),
    specView(vm),
    productSections(vm.properties),
    fields({ VAppScopedLocalId: vm.name }),
  );
}
