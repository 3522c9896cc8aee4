// What one function is given in place of AWS. Each port tells the audit of the call that functions/aws would make.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { brotliCompressSync, constants } from 'node:zlib';
import { decrypt, encrypt } from '../../../functions/aws/cipher.ts';
import { SharedSessions } from '../../../functions/lifecycle/endpoints/sessions.ts';
import { openStore } from '../../../functions/lifecycle/store/index.ts';
import { Http } from '../../../functions/platforms/http.ts';
import { adapters } from '../../../functions/platforms/index.ts';
import { Engine } from '../../../local/engine.ts';
import { directTransport } from '../loopback.ts';

/** Well under DynamoDB's limit, so a shorter record fits whether or not it is compressed. */
const LONGEST_UNCOMPRESSED = 100_000;

export function portsFor(name, service) {
  const { config, clock, log, audit, transportFor = directTransport } = service;
  const aws = {
    variables: audit.deployedFunctions[name].variables,
    call: (action, input) => audit.record(name, action, input),
  };
  const store = openStore(tableOf(service, aws), clock);
  const encryptor = encryptorOf(service, aws);
  async function readCredentials({ file }) {
    audit.recordSecret(name);
    return JSON.parse(readFileSync(file, 'utf8'));
  }

  const connections = new Map();
  return {
    config,
    clock,
    log,
    store,
    encryptor,
    randomId: randomUUID,
    workflows: workflowsOf(service, aws),
    bus: busOf(service, aws),
    hooks: hooksOf(service, readCredentials),
    workers: workersOf(service, aws),
    loadNotifiers: () => notifiersOf(service, aws, readCredentials),
    connect(endpoint, subject) {
      const { http, sessions } = connections.get(endpoint) ?? {
        http: new Http(endpoint, service.recorder.tap(endpoint, transportFor(endpoint, name)), clock),
        sessions: new SharedSessions({ store, encryptor, clock }, readCredentials, endpoint),
      };
      connections.set(endpoint, { http, sessions });
      return adapters[endpoint.platform](http, sessions, subject);
    },
  };
}

function tableOf({ table }, { variables, call }) {
  const note = (action, more = {}) =>
    call(`dynamodb:${action}`, { TableName: variables.TENURE_TABLE, ...more });
  const stored = (data) =>
    data.length > LONGEST_UNCOMPRESSED
      ? { B: brotliCompressSync(data, { params: { [constants.BROTLI_PARAM_QUALITY]: 4 } }) }
      : { S: data };
  return {
    get: (key) => (note('GetItem'), table.get(key)),
    put: (item) => (note('PutItem', { Item: { data: stored(item.data) } }), table.put(item)),
    remove: (key) => (note('DeleteItem'), table.remove(key)),
    query: (pk, range) => (note('Query'), table.query(pk, range)),
    search: (IndexName, pk, range) => (note('Query', { IndexName }), table.search(IndexName, pk, range)),
  };
}

function encryptorOf({ key }, { variables, call }) {
  return {
    async encrypt(text, context) {
      call('kms:GenerateDataKey', { KeyId: variables.TENURE_KEY });
      return encrypt(key, Buffer.from(text), context).toString('base64');
    },
    async decrypt(encrypted, context) {
      call('kms:Decrypt', { KeyId: variables.TENURE_KEY });
      return decrypt(key, Buffer.from(encrypted, 'base64'), context).toString();
    },
  };
}

function workflowsOf({ engine }, { variables, call }) {
  const arnOf = (workflow) => variables[`TENURE_${workflow.toUpperCase()}`];
  const find = (workflow, execution) => engine.find(Engine.executionArn(workflow, execution));
  return {
    async start(workflow, execution, ticket) {
      const input = JSON.stringify({ ticket });
      call('states:StartExecution', { stateMachineArn: arnOf(workflow), name: execution, input });
      if (!find(workflow, execution)) engine.start(workflow, execution, input);
    },
    async statusOf(workflow, execution) {
      call('states:DescribeExecution', { executionArn: Engine.executionArn(arnOf(workflow), execution) });
      const status = find(workflow, execution)?.status;
      return status ? ({ RUNNING: 'running', ABORTED: 'stopped' }[status] ?? 'ended') : 'missing';
    },
  };
}

function busOf(service, { variables, call }) {
  return {
    publish: async (events) =>
      events.map((event) => {
        call('events:PutEvents', {
          Entries: [{ EventBusName: variables.TENURE_BUS, Detail: JSON.stringify(event) }],
        });
        service.publish(event);
        return event.id;
      }),
  };
}

function workersOf(service, { variables, call }) {
  const handTo = (name, FunctionName) => async (job) => {
    call('lambda:InvokeFunction', { FunctionName });
    service.invokeLater(name, job);
  };
  return {
    notify: handTo('notify', variables.TENURE_NOTIFY),
    refresh: handTo('refresh', variables.TENURE_REFRESH),
  };
}

/** It imports the SDK, so only a scenario that has hooks loads it. */
function hooksOf({ url }, readCredentials) {
  return {
    apiUrl: () => url,
    async call(...given) {
      const { hookCaller } = await import('../../../functions/channels/hook-caller.ts');
      return hookCaller(() => url, undefined, readCredentials).call(...given);
    },
  };
}

/** The channels import the SDK, so only a scenario that sends notices loads them. */
async function notifiersOf({ config, url }, { variables, call }, readCredentials) {
  const { notifiers } = await import('../../../functions/channels/index.ts');
  return notifiers({
    config,
    readCredentials,
    consoleUrl: url,
    deadLetterQueue: variables.TENURE_DEAD_LETTERS,
    sqs: { send: async ({ input }) => call('sqs:SendMessage', input) },
  });
}
