// Independent disks.
import { diskAt, profileIn, vdcAt, vmAt } from './access.ts';
import type { Disk, Slot, Vm } from './entities.ts';
import { hrefOf, identityOf, link, linkTo, mediaType, reference } from './links.ts';
import { refuseIfBusy } from './locks.ts';
import { answer, bodyOf, type Call, type Routes } from './protocol.ts';
import { badRequest, fail } from './refusal.ts';
import { adapterFor, checkSlots, freeSlot, IDE } from './slots.ts';
import type { Vcd } from './state.ts';
import { statusNumbers, statusOf } from './status.ts';
import { accepted, change, tasksView } from './tasks.ts';
import { ownerView } from './views.ts';
import { refuseIfQueueIsFull, refuseUnlessReady, startTask } from './work.ts';
import { element, fields, type Xml } from './xml.ts';

const MB = 2 ** 20;
const countsInBytes = (c: Call) => Number(c.var.version) < 33;

function sizeMbOf(c: Call, given: Xml): number {
  const sizeMb = countsInBytes(c) ? Math.ceil(given.needInteger('@size') / MB) : given.needInteger('@sizeMb');
  return sizeMb > 0 ? sizeMb : badRequest('The size of a disk must be positive.');
}

function refuseIfAttached({ name, attachedTo }: Disk): void {
  if (attachedTo) badRequest(`The disk "${name}" is attached to the VM "${attachedTo.name}".`);
}

export function attach(vm: Vm, disk: Disk, slot: Slot): void {
  disk.attachedTo = vm;
  vm.disks = [...vm.disks, { ...slot, sizeMb: disk.sizeMb, profile: disk.profile, independent: disk }];
}

export function addDiskRoutes(app: Routes, vcd: Vcd): void {
  app.post('/api/vdc/:id/disk', async (c) => {
    const given = (await bodyOf(c, 'diskCreateParams', 'DiskCreateParams')).need('Disk');
    const vdc = vdcAt(c);
    const { busType, busSubType } = adapterFor(given.text('@busType'), given.text('@busSubType'));
    refuseIfQueueIsFull(vcd);
    const disk = vcd.add<Disk>({
      ...vcd.fresh(
        'disk',
        given.text('@name') || badRequest('A disk needs a name.'),
        given.text('Description'),
      ),
      vdc,
      owner: c.var.user,
      creation: 'unresolved',
      sizeMb: sizeMbOf(c, given),
      busType,
      busSubType,
      profile: profileIn(given, vdc) ?? vdc.defaultProfile,
    });
    startTask(vcd, c.var.user, disk, {
      operation: 'vdcCreateDisk',
      steps: [],
      ended: (succeeded) => (disk.creation = succeeded ? 'done' : 'failed'),
    });
    return answer(c, diskView(c, disk), 201);
  });

  app.get('/api/disk/:id', (c) => answer(c, diskView(c, diskAt(c))));
  app.get('/api/disk/:id/attachedVms', (c) => {
    const disk = diskAt(c);
    const attributes = { href: hrefOf(disk, '/attachedVms'), type: mediaType('vms') };
    return answer(
      c,
      element('Vms', attributes, disk.attachedTo && reference('VmReference', disk.attachedTo)),
    );
  });

  app.put('/api/disk/:id', async (c) => {
    const given = await bodyOf(c, 'disk', 'Disk');
    const disk = diskAt(c);
    return change(c, disk, 'vdcUpdateDisk', () => {
      refuseIfAttached(disk);
      const wanted = {
        name: given.needText('@name'),
        description: given.text('Description'),
        sizeMb: sizeMbOf(c, given),
        profile: profileIn(given, disk.vdc) ?? disk.profile,
      };
      if (wanted.sizeMb < disk.sizeMb) badRequest('The size of a disk cannot be reduced.');
      if (
        (['busType', 'busSubType'] as const).some((key) => (given.text(`@${key}`) ?? disk[key]) !== disk[key])
      )
        badRequest('The bus of a disk cannot be changed.');
      return () => Object.assign(disk, wanted);
    });
  });

  app.delete('/api/disk/:id', (c) => {
    const disk = diskAt(c);
    refuseIfBusy(vcd, [disk]);
    refuseIfAttached(disk);
    return accepted(c, disk, { operation: 'vdcDeleteDisk', steps: [() => vcd.remove(disk)] });
  });

  async function readAttachment(c: Call) {
    const body = await bodyOf(c, 'diskAttachOrDetachParams', 'DiskAttachOrDetachParams');
    const [vm, disk] = [vmAt(c), diskAt(c, body.need('Disk').needText('@href'))];
    refuseUnlessReady(vcd, vm);
    refuseUnlessReady(vcd, disk);
    const adapter = adapterFor(disk.busType, disk.busSubType).type;
    if (adapter === IDE && vm.power !== 'off')
      vcd.wrongState('IDE disks cannot be changed. Stop the VM and try again.');
    return { body, vm, disk, adapter };
  }

  app.post('/api/vApp/:id/disk/action/attach', async (c) => {
    const { body, vm, disk, adapter } = await readAttachment(c);
    refuseIfAttached(disk);
    if (disk.vdc !== vm.vapp.vdc) badRequest('The disk and the VM must be in the same VDC.');
    const [bus, unit] = [body.integer('BusNumber'), body.integer('UnitNumber')];
    const slot =
      bus === undefined || unit === undefined ? freeSlot(vm.disks, adapter, bus) : { adapter, bus, unit };
    checkSlots([...vm.disks, slot]);
    const step = () => {
      if (disk.deletedAt !== undefined) fail(`"${disk.name}" no longer exists.`);
      checkSlots([...vm.disks, slot]);
      attach(vm, disk, slot);
    };
    return accepted(c, vm, { operation: 'vappAttachDisk', alsoHolds: [disk], steps: [step] });
  });

  app.post('/api/vApp/:id/disk/action/detach', async (c) => {
    const { vm, disk } = await readAttachment(c);
    if (disk.attachedTo !== vm) badRequest(`The disk "${disk.name}" is not attached to the VM "${vm.name}".`);
    return accepted(c, vm, {
      operation: 'vappDetachDisk',
      alsoHolds: [disk],
      steps: [() => vcd.detach(disk)],
    });
  });
}

function diskView(c: Call, disk: Disk): Xml {
  const { sizeMb, busType, busSubType } = disk;
  const size = countsInBytes(c) ? { size: sizeMb * MB } : { sizeMb };
  return element(
    'Disk',
    { ...identityOf(disk), status: statusNumbers[statusOf(c.var.vcd, disk)], ...size, busType, busSubType },
    linkTo('up', disk.vdc),
    !disk.attachedTo && [linkTo('edit', disk), link('remove', disk)],
    link('down', disk, '/attachedVms', 'vms'),
    link('down', disk, '/owner', 'owner'),
    link('down', disk, '/metadata', 'metadata'),
    fields({ Description: disk.description }),
    tasksView(disk),
    reference('StorageProfile', disk.profile),
    ownerView(disk),
  );
}
