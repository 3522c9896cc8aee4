import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { runTrial } from '../../cli/trial/command.ts';
import { privacy } from '../../functions/platforms/vcd/privacy.ts';
import { Anonymizer } from '../../local/recording/anonymizer.ts';
import { entryOf } from '../../local/recording/har.ts';
import { StandIns } from '../../local/recording/stand-ins.ts';
import { fromTemplate, server, templateOf } from '../support/azure.ts';
import { temporaryFolder } from '../support/cleanup.ts';
import { tenureCommand } from '../support/cli.ts';
import { directTransport } from '../support/loopback.ts';
import { platforms, startQuickly } from '../support/platforms.ts';
import { clientWithoutWaits, replay } from '../support/replay.ts';
import { builtFrom, vApp } from '../support/tenure.ts';
import { wiretap } from '../support/wiretap.ts';

const [SECRET, MACHINE] = ['Zq7 "planted" <&> secret', 'payroll'];
const userData = `echo ${SECRET}`;

const planted = {
  'vRA 8 catalog': {
    name: 'lab',
    endpoint: 'vra8',
    catalog: { item: 'Web Farm', inputs: { count: 1, adminPassword: SECRET } },
  },
  'vRA 8 machines': builtFrom([{ name: MACHINE, userData }]),
  'vRA 8 placed machines': builtFrom([
    { name: MACHINE, constraints: ['site:east'], properties: { key: SECRET, kind: 'machines' } },
  ]),
  vCD: vApp([{ name: MACHINE, hostname: 'ledgerhost', userData }]),
  'vRA 7': {
    name: 'lab',
    endpoint: 'vra7',
    catalog: { item: 'Linux Server', inputs: { Server: { description: SECRET } } },
  },
  Azure: fromTemplate(
    templateOf(
      server(MACHINE, { osProfile: { adminUsername: 'ledgeradmin', adminPassword: "[parameters('key')]" } }),
      {
        parameters: { key: { type: 'string' } },
        outputs: { echo: { type: 'string', value: "[concat('-p', parameters('key'))]" } },
      },
    ),
    { parameters: { key: SECRET } },
  ),
};

/** Every credential and token that really went over the wire. */
function secretsIn(tenure, endpoint, exchanges) {
  const credentials = JSON.parse(
    readFileSync(tenure.sim.config.endpoints[endpoint].credentials.file, 'utf8'),
  );
  const tokens = exchanges.flatMap(({ request }) => request.headers.Authorization?.split(' ').at(-1) ?? []);
  // On vCD the account is called "tenure", which is also the product's name in the file.
  return [...new Set([...Object.values(credentials), ...tokens])].filter((value) => value !== 'tenure');
}

const outcomesOf = ({ steps }) =>
  steps.map(({ action, outcome, detail }) => [action, outcome, outcome === 'failed' && detail]);

test.each(Object.entries(planted))(
  'a trial on %s is recorded without its secrets or names, and replays',
  async (_, spec) => {
    const { exchanges, transportFor } = wiretap();
    const tenure = await startQuickly({}, { transportFor });
    const folder = temporaryFolder();
    const [file, report, record] = ['spec.json', 'report.json', 'trial.har'].map((name) =>
      path.join(folder, name),
    );
    writeFileSync(file, JSON.stringify(spec));
    const terminal = {
      err: {},
      say() {},
      printJson() {},
      colors: { green: String, dim: String, red: String },
    };

    await runTrial({ client: clientWithoutWaits(tenure), terminal, json: true }, file, {
      report,
      record,
      timeout: 1,
    });

    const [text, original] = [readFileSync(record, 'utf8'), JSON.parse(readFileSync(report, 'utf8'))];
    expect(JSON.stringify(exchanges)).toContain('Zq7');
    const unwanted = [
      'Zq7',
      'planted',
      MACHINE,
      'ledger',
      original.deployment,
      'vm000',
      ...secretsIn(tenure, spec.endpoint, exchanges),
    ];
    expect(unwanted.filter((word) => text.toLowerCase().includes(word.toLowerCase()))).toEqual([]);

    const again = await replay(JSON.parse(text));

    expect(again.unanswered).toEqual([]);
    expect(outcomesOf(again.report)).toEqual(outcomesOf(original));
  },
  60_000,
);

describe.each(platforms)('a survey on $name', ({ spec }) => {
  test('changes nothing, reports each machine, and replays from a recording that names none', async () => {
    const tenure = await startQuickly();
    const { endpoint, machines } = await tenure.provision(spec(1, [], { name: MACHINE }));
    const record = path.join(temporaryFolder(), 'survey.har');
    const before = [await tenure.sim.everything(), await tenure.sim.tasks()];

    const { code, out } = await tenureCommand(tenure, ['doctor', endpoint, '--survey', '--record', record]);

    expect([code, out]).toEqual([0, expect.stringMatching(/understood 1 of 1 .* saw 1 machine\b/)]);
    expect(out).toMatch(/ on +1 +\d+ +\d+ GB/);
    expect([await tenure.sim.everything(), await tenure.sim.tasks()]).toEqual(before);
    const text = readFileSync(record, 'utf8');
    expect([MACHINE, machines[0].name].filter((name) => text.includes(name))).toEqual([]);
    const { power, cpus, memoryMb, addresses } = machines[0];
    expect(await replay(JSON.parse(text))).toMatchObject({
      report: { ok: true, readings: [{ machines: [{ power, cpus, memoryMb, addresses }] }] },
      unanswered: [],
    });
  });
});

test('a survey names the answer that it could not read, goes on to the rest, and exits with 1', async () => {
  const tenure = await startQuickly();
  const { platformId } = await tenure.provision(vApp(['web'], { name: 'odd' }));
  await tenure.provision(vApp(['db'], { name: 'plain' }));
  await tenure.sim.set({
    faults: [{ method: 'GET', path: platformId.split(':').at(-1), do: 'garbage', times: 9 }],
  });

  const { code, out } = await tenureCommand(tenure, ['doctor', 'vcd', '--survey']);

  expect([code, out]).toEqual([1, expect.stringMatching(/✗ odd: .*GET \/api\/vApp\/[^]*understood 1 of 2/)]);
});

test('a survey does not claim to understand a disk that came without its size', async () => {
  const transportFor = (endpoint) => async (request) => {
    const response = await directTransport(endpoint)(request);
    return { ...response, body: response.body.replaceAll('"capacityGb"', '"capacity"') };
  };
  const tenure = await startQuickly({}, { transportFor });
  await tenure.provision();

  const { code, out } = await tenureCommand(tenure, ['doctor', 'vra8', '--survey']);

  expect([code, out]).toEqual([1, expect.stringMatching(/the size of a disk[^]*understood 0 of 1/)]);
});

test.each([
  [['doctor', '--record', 'x.har'], '--survey or --trial'],
  [['doctor', '--survey', '--record', 'x.har'], 'Name one of'],
  [['doctor', 'vcd', '--survey', '--record', '/no/such/folder/x.har'], '/no/such/folder'],
])('%j is refused before the platform is asked anything', async (line, why) => {
  const tenure = await startQuickly();

  expect((await tenureCommand(tenure, line)).err).toContain(why);
  expect((await tenure.sim.journal()).requests).toEqual([]);
});

test.each([
  ['WEB-1 and web-1-nic, but not webhook', 'anon1-1 and anon1-1-nic, but not webhook'],
  ['/users/ada%40example.org', '/users/anon2%40anon3.anon4'],
  [
    'mysql -ppa"ss word, or {"p": "pa\\"ss word"}, or pa%22ss%20word',
    'mysql -premoved1, or {"p": "removed1"}, or removed1',
  ],
])('%s becomes %s', (text, expected) => {
  const standIns = new StandIns();
  for (const name of ['web', 'web-1', 'ada@example.org']) standIns.addName(name);
  standIns.addSecret('pa"ss word');

  expect(standIns.replaceIn(text)).toBe(expected);
});

test('a host, a cookie and a secret that a gateway’s page repeats are all left out', () => {
  const exchange = {
    request: {
      method: 'POST',
      url: 'https://cloud.corp.example/oauth/token',
      headers: { Authorization: 'Basic hidden', 'Content-Type': 'application/x-www-form-urlencoded' },
      body: 'refresh_token=hidden-too',
    },
    response: {
      status: 502,
      headers: { 'set-cookie': 'a=hidden' },
      body: '<p>cloud.corp.example refused hidden-too<br>',
    },
  };
  const { learn, replace } = new Anonymizer(privacy);
  entryOf(exchange, learn);

  expect(entryOf(exchange, replace)).toMatchObject({
    request: {
      url: 'https://anon1.anon2.anon3/oauth/token',
      headers: [{ name: 'Content-Type' }],
      postData: { text: 'refresh_token=removed1' },
    },
    response: { headers: [], content: { text: '<p>anon1.anon2.anon3 refused removed1<br>' } },
  });
});
