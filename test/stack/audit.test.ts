// The audit runs under every scenario and should find nothing there, so here it is shown to find things.
import { randomBytes } from 'node:crypto';
import { DynamoDBClient, PutItemCommand, ScanCommand } from '@aws-sdk/client-dynamodb';
import { SFNClient, StartExecutionCommand } from '@aws-sdk/client-sfn';
import { Audit } from '../support/stack/audit.ts';
import { functions, stateMachines } from '../support/stack/template.ts';
import { startTenure } from '../support/tenure.ts';

const withChanged = (name, change) => ({ ...functions, [name]: { ...functions[name], ...change } });

/** An audit of a changed stack, beside the one that every scenario has. */
async function auditOfScenario(deployed) {
  const audit = new Audit(deployed);
  const tenure = await startTenure({ adjustHost: audit.watch });
  await tenure.provision();
  await tenure.ask('shop', { action: 'power-off' });
  await tenure.idle();
  await tenure.tick();
  await tenure.api.get('/v1/deployments');
  return audit;
}

test('taking away any one grant that a scenario uses is found', async () => {
  const deployed = { ...functions };
  const audit = await auditOfScenario(deployed);
  const calls = [...audit.calls.values()];
  expect(audit.findings).toEqual([]);
  expect(new Set(calls.map(({ action }) => action.split(':')[0]))).toEqual(
    new Set(['dynamodb', 'states', 'events', 'kms', 'secretsmanager']),
  );

  for (const { name, action, resource } of calls) {
    const covers = (grant) =>
      grant.action === action && (grant.resource === resource || /[*?]$/.test(grant.resource));
    Object.assign(
      deployed,
      withChanged(name, { grants: functions[name].grants.filter((grant) => !covers(grant)) }),
    );

    expect(audit.findings).toContain(`${name} is not allowed ${action} on ${resource}`);
  }
});

test('a variable that is missing, or names something else, is found', async () => {
  const variables = { ...functions.step.variables, TENURE_KEY: undefined, TENURE_BUS: 'another' };

  const { findings } = await auditOfScenario(withChanged('step', { variables }));

  expect(findings).toContain('step reads TENURE_KEY, which the stack does not set');
  expect(findings).toContainEqual(
    expect.stringMatching(/^step is not allowed events:PutEvents on .*\/another$/),
  );
});

describe('a single call', () => {
  const TableName = functions.step.variables.TENURE_TABLE;

  async function findingsOn(service, Client, command) {
    const client = new Client({ requestHandler: { handle: () => Promise.reject(new Error('Not sent.')) } });
    const audit = new Audit();
    audit.watch({ environment: {}, aws: { [service]: client } }, 'step');
    await expect(client.send(command)).rejects.toThrow('Not sent.');
    return audit.findings;
  }

  test('of a kind that nobody granted is found', async () => {
    expect(await findingsOn('dynamoDb', DynamoDBClient, new ScanCommand({ TableName }))).toEqual([
      'step is not allowed dynamodb:Scan on *',
    ]);
  });

  test('with an item over 400 KB is found', async () => {
    const put = (bytes) =>
      new PutItemCommand({ TableName, Item: { data: { B: randomBytes(bytes - 'data'.length) } } });

    expect(await findingsOn('dynamoDb', DynamoDBClient, put(409_600))).toEqual([]);
    expect(await findingsOn('dynamoDb', DynamoDBClient, put(409_601))).toEqual([
      'step sends an item of 409601 bytes, where AWS allows 409600',
    ]);
  });

  test('with an input over 256 KiB is found, counting bytes and not characters', async () => {
    const start = new StartExecutionCommand({
      stateMachineArn: stateMachines[0].arn,
      input: `"${'é'.repeat(131_072)}"`,
    });

    expect(await findingsOn('stepFunctions', SFNClient, start)).toEqual([
      'step sends an input of 262146 bytes, where AWS allows 262144',
    ]);
  });
});

test('a payload over 256 KiB between a state machine and a function is found', async () => {
  const audit = new Audit();
  const tenure = await startTenure({ local: true });
  tenure.options.onPayload = audit.weigh;
  await tenure.restart();

  const input = JSON.stringify({ deployment: 'shop', action: 'power-off', reason: 'x'.repeat(262_144) });
  tenure.service.engine.start(tenure.service.stepFunctions.day2, 'large', input);
  await tenure.idle();

  expect(audit.findings).toEqual([expect.stringMatching(/^admit passes a payload of 262\d+ bytes/)]);
});
