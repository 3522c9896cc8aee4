// The types of query, and what the records of each hold.
import { isForbidden, isListed } from './access.ts';
import { addressesOn, toNumber } from './addresses.ts';
import type { Account, Entity, TemplateVm, Vm } from './entities.ts';
import type { Field } from './filter.ts';
import { hrefOf, timestamp, type Linkable } from './links.ts';
import { taskHolding } from './locks.ts';
import { answer, type Call, type Routes } from './protocol.ts';
import { recordsView } from './queries.ts';
import { badRequest, refuse } from './refusal.ts';
import { accounts, catalog, networks, org, otherTenant, sandbox, templates, vdcs } from './seed.ts';
import type { Vcd } from './state.ts';
import { statusOf } from './status.ts';
import type { Xml } from './xml.ts';

/** What a provider asks for in place of a tenant's type, and the records that it gets. */
const adminTypes = new Map([
  ['adminOrgVdc', { type: 'orgVdc', record: 'AdminVdcRecord' }],
  ['adminVApp', { type: 'vApp', record: 'AdminVAppRecord' }],
  ['adminVM', { type: 'vm', record: 'AdminVMRecord' }],
  ['adminVAppTemplate', { type: 'vAppTemplate', record: 'AdminVAppTemplateRecord' }],
  ['adminTask', { type: 'task', record: 'AdminTaskRecord' }],
  ['adminDisk', { type: 'disk', record: 'AdminDiskRecord' }],
]);

const orgOf = ({ uuid }: Linkable) =>
  [otherTenant.vdc, ...otherTenant.templates].some((each) => each.uuid === uuid) ? otherTenant.org : org;

export function addQueryRoutes(app: Routes, vcd: Vcd): void {
  app.get('/api/query', (c) => answer(c, query(c, vcd)));
}

function query(c: Call, vcd: Vcd): Xml {
  const asked = c.req.query('type') ?? '';
  const admin = adminTypes.get(asked);
  const isProvider = c.var.user === accounts.provider;
  if (admin && !isProvider) refuse(403, 'ACCESS_TO_RESOURCE_IS_FORBIDDEN', 'This operation is denied.');
  // Networks have no query of the provider's own.
  const isOutsideTenant =
    isProvider &&
    !admin &&
    asked !== 'orgVdcNetwork' &&
    !c.req.header('x-vmware-vcloud-tenant-context')?.endsWith(org.uuid);
  const records = <Row extends Linkable>(name: string, rows: Row[], fields: Record<string, Field<Row>>) =>
    recordsView(c, admin?.record ?? name, isOutsideTenant ? [] : rows, {
      ...(admin && { org: (row: Row) => hrefOf(orgOf(row)) }),
      ...fields,
    });
  const theirs = admin && vcd.switches.otherTenant ? otherTenant : undefined;

  const isIndexed = (since: number) => vcd.world.now - since >= vcd.switches.queryLagMs;
  const indexed = <Kind extends Entity['kind']>(kind: Kind) =>
    [...vcd.entities.values(), ...vcd.departed]
      .filter((entity): entity is Extract<Entity, { kind: Kind }> => entity.kind === kind)
      .filter((entity) => isIndexed(entity.createdAt) && isListed(c, entity));
  const isBusy = (row: Linkable) => taskHolding(vcd, row) !== undefined;
  const status = (entity: Entity) => statusOf(vcd, entity);
  const inSandbox = { vdc: () => hrefOf(sandbox), vdcName: () => sandbox.name };
  const offered = isForbidden(c, catalog) ? [] : templates;

  switch (admin?.type ?? asked) {
    case 'orgVdc':
      return records('OrgVdcRecord', [...(theirs ? [theirs.vdc] : []), ...vdcs], {
        orgName: (vdc) => orgOf(vdc).name,
        isEnabled: () => true,
        isFastProvisioned: () => vcd.switches.fastProvisioned,
      });
    case 'catalog':
      return records('CatalogRecord', [catalog], {
        orgName: () => org.name,
        isShared: () => true,
        isPublished: () => false,
        numberOfVAppTemplates: () => templates.length,
      });
    case 'catalogItem':
      return records(
        'CatalogItemRecord',
        offered.map((template) => ({ ...template.item, template })),
        {
          ...inSandbox,
          entity: ({ template }) => hrefOf(template),
          entityName: ({ name }) => name,
          entityType: () => 'vapptemplate',
          catalog: () => hrefOf(catalog),
          catalogName: () => catalog.name,
        },
      );
    case 'vAppTemplate':
      return records('VAppTemplateRecord', [...(theirs?.templates ?? []), ...offered], {
        ...inSandbox,
        isPublished: () => false,
        catalogName: () => catalog.name,
        status: () => 'RESOLVED',
      });
    case 'vApp':
      return records('VAppRecord', indexed('vapp'), {
        vdc: ({ vdc }) => hrefOf(vdc),
        vdcName: ({ vdc }) => vdc.name,
        status,
        isBusy,
        isDeployed: ({ deployed }) => deployed,
        isExpired: ({ expired }) => expired ?? false,
        ownerName: ({ owner }) => owner.name,
        creationDate: ({ createdAt }) => timestamp(createdAt),
        // Servers send these among the schema's "other attributes".
        numberOfVMs: ({ machines }) => machines.length,
        numberOfCpus: ({ machines }) => machines.reduce((sum, { cpus }) => sum + cpus, 0),
        memoryAllocationMB: ({ machines }) => machines.reduce((sum, { memoryMb }) => sum + memoryMb, 0),
        autoUndeployDate: (vapp) => (vapp.deployed ? timestamp(vapp.runningLease?.endsAt) : undefined),
        autoDeleteDate: (vapp) => (vapp.deployed ? undefined : timestamp(vapp.runningLease?.endsAt)),
      });
    case 'vm': {
      const rows: ((Vm | TemplateVm) & { container: Linkable })[] = [
        ...offered.flatMap((container) => container.machines.map((vm) => ({ ...vm, container }))),
        ...indexed('vm').map((vm) => ({ ...vm, container: vm.vapp })),
      ];
      return records('VMRecord', rows, {
        container: ({ container }) => hrefOf(container),
        containerName: ({ container }) => container.name,
        vdc: (vm) => hrefOf(vm.kind === 'vm' ? vm.vapp.vdc : sandbox),
        isVAppTemplate: ({ kind }) => kind === 'templateVm',
        catalogName: ({ kind }) => (kind === 'templateVm' ? catalog.name : undefined),
        status: (vm) => (vm.kind === 'vm' ? status(vm) : 'POWERED_OFF'),
        ...(!admin && {
          isBusy: (vm) => vm.kind === 'vm' && vm.tasks.some((task) => vcd.unfinished.has(task)),
        }),
        isDeployed: (vm) => vm.kind === 'vm' && vm.deployed,
        numberOfCpus: ({ cpus }) => cpus,
        memoryMB: ({ memoryMb }) => memoryMb,
        ipAddress: ({ nics, primaryNic }) => nics[primaryNic]?.address,
        snapshot: (vm) => vm.kind === 'vm' && vm.snapshot !== undefined,
        totalStorageAllocatedMb: ({ disks, memoryMb }) =>
          disks.reduce((sum, { sizeMb }) => sum + sizeMb, memoryMb),
      });
    }
    case 'disk':
      return records('DiskRecord', indexed('disk'), {
        vdc: ({ vdc }) => hrefOf(vdc),
        vdcName: ({ vdc }) => vdc.name,
        description: ({ description }) => description,
        ...(Number(c.var.version) < 33
          ? { sizeB: ({ sizeMb }) => sizeMb * 2 ** 20 }
          : { sizeMb: ({ sizeMb }) => sizeMb }),
        status,
        isAttached: ({ attachedTo }) => attachedTo !== undefined,
        ownerName: ({ owner }) => owner.name,
        storageProfileName: ({ profile }) => profile.name,
        task: ({ tasks }) => tasks.map((task) => hrefOf(task)).at(-1),
      });
    case 'orgVdcNetwork':
      return records('OrgVdcNetworkRecord', networks, {
        ...inSandbox,
        defaultGateway: ({ subnet }) => subnet.gateway,
        netmask: ({ subnet }) => subnet.netmask,
        isShared: () => true,
        isBusy,
        usedIpCount: (network) => addressesOn(network, vcd.machines).length,
        totalIpCount: ({ subnet }) =>
          subnet.isDhcpOnly ? 0 : toNumber(subnet.last) - toNumber(subnet.first) + 1,
      });
    case 'orgVdcStorageProfile': {
      const rows = vdcs.flatMap((vdc) => vdc.profiles.map((profile) => ({ ...profile, vdc })));
      return records('OrgVdcStorageProfileRecord', rows, {
        vdc: ({ vdc }) => hrefOf(vdc),
        vdcName: ({ vdc }) => vdc.name,
        isEnabled: () => true,
        isDefaultStorageProfile: ({ vdc, uuid }) => vdc.defaultProfile.uuid === uuid,
        storageUsedMB: ({ uuid }) => storageUsedMb(vcd, uuid),
        storageLimitMB: () => 0,
      });
    }
    case 'task': {
      const rows = [...vcd.tasks.values()].filter(
        (task) => isIndexed(task.startedAt) && isListed(c, task.owner),
      );
      return records('TaskRecord', rows, {
        name: ({ operation }) => operation,
        object: ({ owner }) => hrefOf(owner),
        objectName: ({ owner }) => owner.name,
        objectType: ({ owner }) => owner.kind,
        status: (task) => task.status,
        startDate: ({ startedAt }) => timestamp(startedAt),
        endDate: ({ endedAt }) => timestamp(endedAt),
        ownerName: ({ user }) => user.name,
      });
    }
    case 'user':
      return records(
        'UserRecord',
        Object.values<Account>(accounts).filter((user) => user.org === org),
        { isEnabled: () => true },
      );
    default:
      badRequest(`Unknown query type "${asked}".`);
  }
}

function storageUsedMb(vcd: Vcd, profileUuid: string): number {
  const disks = [...vcd.entities.values()].flatMap((entity): { sizeMb: number; profile: Linkable }[] => {
    if (entity.kind !== 'vm') return entity.kind === 'disk' ? [entity] : [];
    const internal = entity.disks.filter(({ independent }) => !independent);
    return internal.map(({ sizeMb, profile = entity.profile }) => ({ sizeMb, profile }));
  });
  return disks.reduce((sum, { sizeMb, profile }) => sum + (profile.uuid === profileUuid ? sizeMb : 0), 0);
}
