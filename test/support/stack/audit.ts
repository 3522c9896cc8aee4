// Watches the functions of `tenure local`, and notes whatever would have failed in the deployed stack.
import { afterTest } from '../cleanup.ts';
import { excessesOfCall, excessesOfPayload } from './limits.ts';
import { allows, resourcesNeeded } from './permissions.ts';
import { functions } from './template.ts';

const iamPrefixes = { dynamoDb: 'dynamodb', stepFunctions: 'states', eventBridge: 'events', kms: 'kms' };

/** IAM calls these by other names than the SDK does. */
const iamNames = { InvokeCommand: 'InvokeFunction' };

/** Tests keep credentials in files. In the example stack they are in these secrets. */
const exampleSecretOf = (name) => (name === 'notify' ? 'tenure/slack' : 'tenure/vra8');

export class Audit {
  /** Each distinct call, since a scenario repeats a few of them hundreds of times. */
  calls = new Map();
  faults = new Set();

  constructor(private deployedFunctions = functions) {}

  get findings() {
    const denied = [...this.calls.values()]
      .filter(({ name, action, resource }) => !allows(this.deployedFunctions[name].grants, action, resource))
      .map(({ name, action, resource }) => `${name} is not allowed ${action} on ${resource}`);
    return [...this.faults, ...denied];
  }

  watch = (host, name) => {
    const { variables } = this.deployedFunctions[name];
    const deployedNames = new Map(
      Object.entries(host.environment).map(([key, local]) => [local, variables[key]]),
    );

    const record = (action, input) => {
      for (const resource of resourcesNeeded(action, input, (local) => deployedNames.get(local) ?? local))
        this.calls.set(`${name} ${action} ${resource}`, { name, action, resource });
      for (const excess of excessesOfCall(action, input)) this.faults.add(`${name} sends ${excess}`);
    };
    for (const [service, client] of Object.entries(host.aws)) {
      const middleware =
        (next, { commandName }) =>
        (request) => {
          record(
            `${iamPrefixes[service] ?? service}:${iamNames[commandName] ?? commandName.replace(/Command$/, '')}`,
            request.input,
          );
          return next(request);
        };
      client.middlewareStack.add(middleware, { step: 'initialize', priority: 'high' });
    }

    const environment = new Proxy(host.environment, {
      get: (local, key) => {
        if (!variables[key]) this.faults.add(`${name} reads ${String(key)}, which the stack does not set`);
        return local[key];
      },
    });
    const readCredentials = (source) => {
      record('secretsmanager:GetSecretValue', { SecretId: exampleSecretOf(name) });
      return host.readCredentials(source);
    };
    return { ...host, environment, readCredentials };
  };

  weigh = (payload, name) => {
    for (const excess of excessesOfPayload(payload)) this.faults.add(`${name} passes ${excess}`);
  };
}

/** Options for `startLocal` that fail the current test on any finding, even if it expects errors. */
export function heldToTheStack(adjustHost) {
  const audit = new Audit();
  afterTest(() => expect(audit.findings).toEqual([]));
  return { adjustHost: (host, name) => audit.watch(adjustHost(host, name), name), onPayload: audit.weigh };
}
