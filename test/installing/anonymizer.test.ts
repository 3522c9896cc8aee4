// What a real estate's answers hold that is private, and what a replay needs of them.
import { manifestOf } from '../../functions/platforms/manifests.ts';
import { Anonymizer } from '../../local/recording/anonymizer.ts';
import { entryOf } from '../../local/recording/har.ts';

function anonymized(platform, route, body) {
  const exchange = {
    request: { method: 'GET', url: `https://127.0.0.1${route}`, headers: {} },
    response: { status: 200, headers: {}, body: typeof body === 'string' ? body : JSON.stringify(body) },
  };
  const { learn, replace } = new Anonymizer(manifestOf(platform).privacy);
  entryOf(exchange, learn);
  const { request, response } = entryOf(exchange, replace);
  return `${request.url} ${response.content.text}`;
}

const DEPLOYMENT = '/deployment/api/deployments/1';
const vra8 = (body, route = DEPLOYMENT) => ['vra8', route, body];
const vra7 = (body, route = '/catalog-service/api/consumer/requests/1') => ['vra7', route, body];
const azure = (body) => ['azure', '/subscriptions/1/resourceGroups/Sandbox', body];
const resource = (properties) => vra8({ content: [{ properties }] }, `${DEPLOYMENT}/resources`);
const entries = (key, value) => vra7({ requestData: { entries: [{ key, value }] } });
const template = (content) => azure({ properties: { template: content } });
const script = 'cd /subscriptions/1\nunlock the vault with zebra\nreboot';

test.each(
  Object.entries({
    'an input called key': vra8({ inputs: { key: 'zebra' } }),
    'a key in a list of inputs': vra8({ inputs: { logins: [{ key: 'zebra', value: 'x' }] } }),
    'a host that names a nested input': vra8({ inputs: { hosts: { 'zebra.corp.example': 1 } } }),
    'a custom property called key': vra8({ customProperties: { key: 'zebra' } }, '/iaas/api/machines/1'),
    'a custom property called status': vra8(
      { customProperties: { status: 'zebra' } },
      '/iaas/api/machines/1',
    ),
    'a machine’s name among its properties': resource({ name: 'zebra' }),
    'a disk’s property': resource({ storage: { disks: [{ passphrase: 'zebra' }] } }),
    'a network card’s property': resource({ networks: [{ domain: 'zebra' }] }),
    'a name in a plan': vra8({ resources: [{ newProperties: { name: 'zebra' } }] }, '/blueprint/api/x'),
    'a template in a request': vra8({ content: 'pin: zebra' }, '/blueprint/api/blueprint-requests/1'),
    'a choice in a form': vra8(
      { schema: { properties: { on: { enum: ['zebra'] } } } },
      '/catalog/api/items/1',
    ),
    'a project’s member': vra8({ members: [{ email: 'zebra' }] }, '/iaas/api/projects/1'),
    'a tag in the list of all': vra8({ content: [{ key: 'owner', value: 'zebra' }] }, '/iaas/api/tags'),
    'a tag in a constraint': vra8({ constraints: { network: [{ expression: 'owner:zebra' }] } }),
    'a host that only a message names': vra8({ details: 'No route to zebra.corp.example.' }),
    'a machine that only a message names': vra8({ details: 'The address is held by ZEBRA01.' }),
    'an account that only a message names': vra8({ message: String.raw`CORP\zebra is locked.` }),
    'an owner’s short name in a message': vra8({ ownedBy: 'zebra@corp.example', details: 'Ask zebra.' }),
    'a password in a message': vra8({ details: 'It ran with Password=zebra;' }),
    'a line of user data in a message': vra8({ inputs: { script }, details: `At ${script.split('\n')[1]}` }),
    'an input that a page has escaped': vra8({ inputs: { a: 'a <zebra' }, message: 'Bad a &lt;zebra' }),
    'a status that is a sentence': vra8({ name: 'zebra', status: 'Waiting for zebra to start' }),
    'a vRA 7 role’s holder': vra7({ content: [{ principalId: [{ name: 'zebra', domain: 'zebra.lan' }] }] }),
    'a vRA 7 property called key': vra7({ data: { Server: { data: { key: 'zebra' } } } }),
    'a vRA 7 property called label': vra7({ data: { Server: { data: { label: 'zebra' } } } }),
    'a person picked in a vRA 7 form': entries('provider-approver', {
      type: 'entityRef',
      label: 'Ann Zebra',
    }),
    'a vRA 7 snapshot’s description': entries('SNAPSHOT_DESCRIPTION', { type: 'string', value: 'zebra' }),
    'an Azure tag that ends like a status': azure({ tags: { costCode: 'zebra' } }),
    'an Azure tag called key': azure({ tags: { key: 'zebra' } }),
    'a machine in an Azure tag’s name': azure({ tags: { 'hidden-link:/x/virtualMachines/zebra': '' } }),
    'a parameter with a dot in its name': azure({
      properties: { parameters: { 'a.b': { value: 'zebra' } } },
    }),
    'a variable that ends like a status': template({ variables: { doorCode: 'zebra' } }),
    'a signature in a link': azure({ properties: { templateLink: { uri: 'https://a.b/c?sv=1&sig=zebra' } } }),
    'a private DNS name': azure({ properties: { dnsSettings: { internalFqdn: 'zebra.lan' } } }),
    'what a script printed': azure({ extensions: [{ statuses: [{ message: 'stdout: zebra' }] }] }),
    'a parameter with an id in it, in a message': azure({
      properties: { parameters: { a: { value: 'zebra /subscriptions/ b' } } },
      error: { message: 'Bad zebra /subscriptions/ b' },
    }),
    'a host in an XML error': azure('<Error><Message>No route to zebra.corp.example</Message></Error>'),
  }),
)('%s is not in a recording', (_, answer) => {
  expect(anonymized(...answer)).not.toMatch(/zebra/i);
});

const said =
  'Cloud.vSphere.Machine 5eed0000-0000-4000-8000-000000000002 at 10.0.0.1 has 4096 MB: SHOULD_RETRY.';

test.each([
  [DEPLOYMENT, vra8({ name: 'api', inputs: { kind: 'deployment' } })],
  [
    '/catalog-service/api/consumer/resources',
    vra7({ name: 'api' }, '/catalog-service/api/consumer/resources'),
  ],
  ['Cloud.vSphere.Machine.Reset', vra8({ inputs: { on: 'vsphere' }, id: 'Cloud.vSphere.Machine.Reset' })],
  ['"cobweb"', vra8({ name: 'web', resourceName: 'webserver', projectName: 'cobweb' })],
  ['"integer"', vra8({ schema: { properties: { count: { type: 'integer' } } } }, '/catalog/api/items/1')],
  [said, vra8({ details: said })],
])('%s stays as it is', (words, answer) => {
  expect(anonymized(...answer)).toContain(words);
});

test('a thousand long inputs that begin like a common word do not slow every message down', () => {
  const deployments = Array.from({ length: 1000 }, (_, index) => ({
    inputs: { note: `the ${'x'.repeat(index)}` },
    details: 'then the other thing that they thought through. '.repeat(20),
  }));
  const before = process.cpuUsage();

  anonymized(...vra8({ content: deployments }));

  // The limit is wide. It is far passed if each input's length is tried at each "th".
  expect(process.cpuUsage(before).user / 1e6).toBeLessThan(10);
});
