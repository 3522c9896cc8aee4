// Making a vApp, and changing which machines it has.
import { among, vappAt, vdcAt, vmAt } from './access.ts';
import { segmentOf } from './addresses.ts';
import { makeMachine, orderFrom, readCreateItem, readSourcedItem, refuseDuplicateNames } from './cloning.ts';
import type { Order } from './cloning.ts';
import type { Template, VApp, VAppNetwork, Vm } from './entities.ts';
import { readLeases } from './leases.ts';
import { refuseIfBusy } from './locks.ts';
import { planNetworks, privateSubnet, readNetworks } from './networks.ts';
import { answer, bodyOf, type Call, type Routes } from './protocol.ts';
import { planReconfiguration } from './reconfigure.ts';
import { badRequest, refuse } from './refusal.ts';
import { planRemoval } from './removal.ts';
import { deploy, powerOn, restartLease } from './running.ts';
import { TEMPLATE_NETWORK, templates } from './seed.ts';
import type { Vcd } from './state.ts';
import { accepted } from './tasks.ts';
import { vappView } from './views.ts';
import { refuseIfQueueIsFull, refuseUnlessReady, startTask, type Step } from './work.ts';
import type { Xml } from './xml.ts';

export function addComposeRoutes(app: Routes, vcd: Vcd): void {
  app.post('/api/vdc/:id/action/composeVApp', async (c) =>
    create(c, await bodyOf(c, 'composeVAppParams', 'ComposeVAppParams')),
  );

  app.post('/api/vdc/:id/action/instantiateVAppTemplate', async (c) => {
    const body = await bodyOf(c, 'instantiateVAppTemplateParams', 'InstantiateVAppTemplateParams');
    return create(c, body, among(c, templates, body.need('Source').needText('@href')));
  });

  app.post('/api/vApp/:id/action/recomposeVApp', async (c) => {
    const body = await bodyOf(c, 'recomposeVAppParams', 'RecomposeVAppParams');
    const vapp = vappAt(c);
    refuseUnlessReady(vcd, vapp);
    const config = body.child('InstantiationParams')?.child('NetworkConfigSection');
    const networks = config ? readNetworks(c, config, vapp.networks) : vapp.networks;
    const setNetworks = planNetworks(vapp, networks);
    const orders = readOrders(c, body, { vdc: vapp.vdc, networks });
    refuseIfBusy(
      vcd,
      orders.flatMap(({ nics }) => nics.flatMap((nic) => segmentOf({ networks }, nic) ?? [])),
    );

    const member = (item: Xml): Vm => {
      const vm = vmAt(c, item.needText('@href'));
      return vm.vapp === vapp ? vm : badRequest(`The VM "${vm.name}" is not in this vApp.`);
    };
    const leaving = body.all('DeleteItem').map(member);
    const changes = [
      ...leaving.map((vm) => planRemoval(vcd, vm)),
      ...body.all('ReconfigureItem').map((item) => planReconfiguration(vcd, member(item), item)),
    ];
    refuseDuplicateNames(vcd, [...vapp.machines.filter((vm) => !leaving.includes(vm)), ...orders]);
    const work = batch(vcd, vapp, body, orders, changes);
    const [first, ...rest] = work.steps;
    const opening = () => {
      setNetworks();
      vapp.description = body.text('Description') ?? vapp.description;
      first?.();
    };
    return accepted(c, vapp, { ...work, operation: 'vdcRecomposeVapp', steps: [opening, ...rest] });
  });
}

function readOrders(c: Call, body: Xml, destination: Pick<VApp, 'vdc' | 'networks'>): Order[] {
  return [
    ...body.all('SourcedItem').flatMap((item) => readSourcedItem(c, item, destination)),
    ...body.all('CreateItem').map((item) => readCreateItem(c.var.vcd, item, destination)),
  ];
}

function create(c: Call, body: Xml, template?: Template): Response {
  const { vcd, user } = c.var;
  const vdc = vdcAt(c);
  const name = body.text('@name') || badRequest('A vApp needs a name.');
  if (vcd.vapps.some((other) => other.name.toLowerCase() === name.toLowerCase()))
    refuse(400, 'DUPLICATE_NAME', `The VCD entity ${name} already exists.`);

  const sections = body.child('InstantiationParams');
  const config = sections?.child('NetworkConfigSection');
  const vapp: VApp = {
    ...vcd.fresh('vapp', name, body.text('Description')),
    ...readLeases(vcd, sections?.child('LeaseSettingsSection')),
    vdc,
    owner: user,
    creation: 'unresolved',
    deployed: false,
    machines: [],
    networks: config ? readNetworks(c, config) : template ? [templateNetwork(vcd)] : [],
  };
  const given = readOrders(c, body, vapp);
  // A template brings all its machines; an item only says how one of them is to differ.
  if (template && given.some(({ source }) => !template.machines.some((machine) => machine === source)))
    badRequest('A SourcedItem must refer to a VM of the template.');
  const orders =
    template?.machines.map((vm) => given.find(({ source }) => source === vm) ?? orderFrom(vcd, vm, vapp)) ??
    given;
  refuseDuplicateNames(vcd, orders);
  const work = batch(vcd, vapp, body, orders);
  refuseIfQueueIsFull(vcd);

  restartLease(vcd, vcd.add(vapp));
  startTask(vcd, user, vapp, {
    ...work,
    operation: template ? 'vdcInstantiateVapp' : 'vdcComposeVapp',
    ended(succeeded) {
      work.ended(succeeded);
      if (succeeded) vcd.world.after(vcd.switches.unresolvedLagMs, () => (vapp.creation = 'done'));
      else vapp.creation = 'failed';
    },
  });
  return answer(c, vappView(vcd, vapp), 201);
}

function templateNetwork({ world }: Vcd): VAppNetwork {
  return {
    kind: 'network',
    uuid: world.uuid(),
    name: TEMPLATE_NETWORK,
    fenceMode: 'isolated',
    subnet: privateSubnet,
  };
}

/** The changes first, then the new machines one by one, and then, unless the body says not to, power. */
function batch(vcd: Vcd, vapp: VApp, body: Xml, orders: Order[], changes: Step[] = []) {
  const { maxBatchItems, repeatedSources } = vcd.switches;
  const sources = orders.flatMap(({ source }) => source ?? []);
  if (orders.length + changes.length > maxBatchItems)
    badRequest(`A request can have at most ${maxBatchItems} items.`);
  if (!repeatedSources && new Set(sources).size < sources.length)
    badRequest('A source can be used only once in a request.');
  const sourceVApps = sources.flatMap((source) => (source.kind === 'vm' ? source.vapp : []));
  refuseIfBusy(vcd, sourceVApps);

  const [deploys, powersOn] = [body.flag('@deploy') ?? true, body.flag('@powerOn') ?? true];
  const made: Vm[] = [];
  return {
    alsoHolds: sourceVApps,
    steps: [...changes, ...orders.map((order) => () => void made.push(makeMachine(vcd, vapp, order)))],
    finish() {
      for (const vm of vcd.switches.recomposeStartsSiblings ? vapp.machines : made) {
        if (powersOn) powerOn(vcd, vm);
        else if (deploys) deploy(vcd, vm);
      }
    },
    ended(succeeded: boolean) {
      if (!succeeded && !vcd.switches.failedBatchKeepsMachines) for (const vm of made) vcd.remove(vm);
    },
  };
}
