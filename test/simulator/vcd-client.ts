// A plain client for the simulated vCD, which shares no code with it or with the adapter.
import { readFileSync } from 'node:fs';
import { DOMParser } from '@xmldom/xmldom';
import { sandbox } from '../../simulator/vcd/seed.ts';
import { simulator } from '../support/simulator.ts';
import { StillClock } from '../support/still-clock.ts';

export const TASK_MS = 1000;
export const DAY_MS = 86_400_000;
export const OFF = 'deploy="false" powerOn="false"';

const namespaces = `xmlns="http://www.vmware.com/vcloud/v1.5" xmlns:vcloud="http://www.vmware.com/vcloud/v1.5"
  xmlns:ovf="http://schemas.dmtf.org/ovf/envelope/1" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xmlns:rasd="http://schemas.dmtf.org/wbem/wscim/1/cim-schema/2/CIM_ResourceAllocationSettingData"`;

/** Finds by local name. Attributes are plain properties. */
function view(node) {
  const all = (name) => [...node.getElementsByTagNameNS('*', name)].map(view);
  return {
    ...Object.fromEntries([...node.attributes].map(({ localName, value }) => [localName, value])),
    tag: node.tagName,
    content: node.textContent,
    all,
    first: (name) => all(name)[0],
    texts: (name) => all(name).map(({ content }) => content),
    rels: () => [...node.children].flatMap((child) => child.getAttribute('rel') ?? []),
  };
}

export const body = (root, content = '', attributes = '', type = root[0].toLowerCase() + root.slice(1)) => ({
  type: `application/vnd.vmware.vcloud.${type}+xml`,
  text: `<${root} ${namespaces} ${attributes}>${content}</${root}>`,
});

export const nic = ({ index = 0, network = 'lan', mode = 'POOL', address = '', mac = '' } = {}) =>
  `<NetworkConnection network="${network}"><NetworkConnectionIndex>${index}</NetworkConnectionIndex>
    ${address && `<IpAddress>${address}</IpAddress>`}<IsConnected>true</IsConnected>
    ${mac && `<MACAddress>${mac}</MACAddress>`}<IpAddressAllocationMode>${mode}</IpAddressAllocationMode>
  </NetworkConnection>`;

export const sizeItem = (type, quantity) =>
  `<rasd:ElementName>size</rasd:ElementName><rasd:InstanceID>${type + 1}</rasd:InstanceID>
  <rasd:ResourceType>${type}</rasd:ResourceType><rasd:VirtualQuantity>${quantity}</rasd:VirtualQuantity>`;

export const diskEntry = (unit, sizeMb, id = '') =>
  `<DiskSettings>${id && `<DiskId>${id}</DiskId>`}<SizeMb>${sizeMb}</SizeMb><UnitNumber>${unit}</UnitNumber>
  <BusNumber>0</BusNumber><AdapterType>5</AdapterType><ThinProvisioned>true</ThinProvisioned>
  <StorageProfile href="/api/vdcStorageProfile/${sandbox.defaultProfile.uuid}"/></DiskSettings>`;

export async function startVcd(switches = {}) {
  const clock = new StillClock();
  const sim = await simulator(clock, { settings: { taskMs: TASK_MS, vcd: switches } });
  const { url, credentials } = sim.config.endpoints.vcd;
  const vcd = new Client(sim, clock, url, JSON.parse(readFileSync(credentials.file, 'utf8')));
  await vcd.logIn();
  const org = await vcd.get((await vcd.get('/api/org')).first('Org').href);
  vcd.hrefs = Object.fromEntries(org.all('Link').map(({ name, href }) => [name, href]));
  for (const { name, href } of await vcd.find('vm', 'name==ubuntu*')) vcd.hrefs[name] = href;
  return vcd;
}

class Client {
  token;
  /** Of the VDCs, the networks, the catalog, and the machines of the Ubuntu templates, by name. */
  hrefs;
  /** Every XML answer, and every body that was accepted. */
  documents = [];

  constructor(
    public sim,
    public clock,
    public url,
    public credentials,
  ) {}

  async send(method, href, sent = undefined, headers = {}) {
    const response = await fetch(new URL(href, this.url), {
      method,
      body: sent?.text,
      headers: {
        accept: `application/${href.includes('/api/') ? '*+xml' : 'json'};version=37.0`,
        ...(this.token && { authorization: `Bearer ${this.token}` }),
        ...(sent && { 'content-type': sent.type }),
        ...headers,
      },
    });
    const raw = await response.text();
    const isXml = raw.startsWith('<?xml');
    if (isXml) this.documents.push(raw);
    if (response.ok && sent?.type.endsWith('xml')) this.documents.push(sent.text);
    const read = isXml
      ? view(new DOMParser().parseFromString(raw, 'text/xml').documentElement)
      : JSON.parse(raw || '{}');
    return { ...read, http: response.status, headers: response.headers, raw };
  }

  get = (href) => this.send('GET', href);
  post = (href, sent = undefined) => this.send('POST', href, sent);
  put = (href, sent) => this.send('PUT', href, sent);
  delete = (href) => this.send('DELETE', href);
  wait = (ms) => this.clock.jumpTo(this.clock.time + ms);
  set = (vcd) => this.sim.set({ vcd });

  async logIn(
    user = `${this.credentials.username}@acme`,
    password = this.credentials.password,
    path = '/cloudapi/1.0.0/sessions',
  ) {
    const answer = await this.send('POST', path, undefined, {
      authorization: `Basic ${btoa(`${user}:${password}`)}`,
    });
    this.token = answer.headers.get('x-vmware-vcloud-access-token');
    return answer;
  }

  query = (type, rest = '') => this.get(`/api/query?type=${type}&format=records&${rest}`);

  async find(type, filter) {
    const page = await this.query(type, `filter=${encodeURIComponent(filter)}`);
    return page.all('*').filter(({ tag }) => tag.endsWith('Record'));
  }

  /** Follows the task in an answer to its end, and lets the lags pass. */
  async finish(answering) {
    const answer = await answering;
    if (answer.http >= 400) throw new Error(`Refused: ${answer.message}`);
    let task = answer.http === 202 ? answer : answer.first('Task');
    while (['queued', 'running'].includes(task.status)) {
      this.wait(TASK_MS);
      task = await this.get(task.href);
    }
    this.wait(500);
    return task;
  }

  networks = (...names) =>
    `<ovf:Info/>${names
      .map(
        (
          name,
        ) => `<NetworkConfig networkName="${name}"><Configuration><ParentNetwork href="${this.hrefs[name]}"/>
          <FenceMode>bridged</FenceMode></Configuration></NetworkConfig>`,
      )
      .join('')}`;

  item(name, { source = 'ubuntu', nics = nic(), sections = '', assign = true, last = '' } = {}) {
    return `<SourcedItem><Source href="${this.hrefs[source]}"/>
      <VmGeneralParams><Name>${name}</Name><Description>ours</Description></VmGeneralParams>
      <InstantiationParams><NetworkConnectionSection><ovf:Info/>${nics}</NetworkConnectionSection>${sections}</InstantiationParams>
      ${assign ? '<NetworkAssignment innerNetwork="VM Network" containerNetwork="lan"/>' : ''}${last}</SourcedItem>`;
  }

  /** A machine is a name, or an item. */
  items = (machines) => machines.map((each) => (each.startsWith('<') ? each : this.item(each))).join('');

  compose(name, machines = [], attributes = '', vdc = 'Sandbox') {
    const networks = `<NetworkConfigSection>${this.networks('lan', 'dmz')}</NetworkConfigSection>`;
    const content = `<InstantiationParams>${networks}</InstantiationParams>${this.items(machines)}`;
    return this.post(
      `${this.hrefs[vdc]}/action/composeVApp`,
      body('ComposeVAppParams', content, `name="${name}" ${attributes}`),
    );
  }

  recompose = (vapp, machines, attributes = OFF) =>
    this.post(
      `${vapp.href}/action/recomposeVApp`,
      body('RecomposeVAppParams', this.items(machines), attributes),
    );

  /** The finished vApp, followed by its machines in the order of their names. */
  async vapp(machines, attributes = '', name = 'shop') {
    const task = await this.finish(this.compose(name, machines, attributes));
    const vapp = await this.get(task.first('Owner').href);
    return [vapp, ...vapp.all('Vm').sort((a, b) => a.name.localeCompare(b.name))];
  }

  power = ({ href }, action) => this.post(`${href}/power/action/${action}`);

  undeploy = ({ href }, action = 'powerOff') =>
    this.post(
      `${href}/action/undeploy`,
      body('UndeployVAppParams', `<UndeployPowerAction>${action}</UndeployPowerAction>`),
    );

  reconfigure({ href, name }, spec, modified = true) {
    const section = `<VmSpecSection Modified="${modified}"><ovf:Info/>${spec}<HardwareVersion>vmx-17</HardwareVersion></VmSpecSection>`;
    return this.post(`${href}/action/reconfigureVm`, body('Vm', section, `name="${name}"`));
  }

  setNics = ({ href }, ...nics) =>
    this.put(
      `${href}/networkConnectionSection/`,
      body('NetworkConnectionSection', `<ovf:Info/>${nics.join('')}`),
    );

  setNetworks = ({ href }, ...names) =>
    this.put(`${href}/networkConfigSection`, body('NetworkConfigSection', this.networks(...names)));

  snapshot = ({ href }) => this.post(`${href}/action/createSnapshot`, body('CreateSnapshotParams'));

  async disk(name) {
    const disk = `<Disk name="${name}" sizeMb="2048" busType="6" busSubType="VirtualSCSI"/>`;
    const task = await this.finish(this.post(`${this.hrefs.Sandbox}/disk`, body('DiskCreateParams', disk)));
    return this.get(task.first('Owner').href);
  }

  plug = (action, vm, disk) =>
    this.post(
      `${vm.href}/disk/action/${action}`,
      body('DiskAttachOrDetachParams', `<Disk href="${disk.href}"/>`),
    );

  machineNames = async () => (await this.sim.inventory('machine')).map(({ name }) => name);
}
