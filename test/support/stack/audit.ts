// Watches the functions, and notes whatever would have failed in the deployed stack.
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

  constructor(public deployedFunctions = functions) {}

  get findings() {
    const denied = [...this.calls.values()]
      .filter(({ name, action, resource }) => !allows(this.deployedFunctions[name].grants, action, resource))
      .map(({ name, action, resource }) => `${name} is not allowed ${action} on ${resource}`);
    return [...this.faults, ...denied];
  }

  /** `deployed` gives the stack's name for a resource that the input has another name for. */
  record(name, action, input, deployed = (same) => same) {
    for (const resource of resourcesNeeded(action, input, deployed))
      this.calls.set(`${name} ${action} ${resource}`, { name, action, resource });
    for (const excess of excessesOfCall(action, input)) this.faults.add(`${name} sends ${excess}`);
  }

  recordSecret(name) {
    this.record(name, 'secretsmanager:GetSecretValue', { SecretId: exampleSecretOf(name) });
  }

  /** An `adjustHost` for `tenure local`, which sees the calls that the SDK clients are really given. */
  watch = (host, name) => {
    const { variables } = this.deployedFunctions[name];
    const deployedNames = new Map(
      Object.entries(host.environment).map(([key, local]) => [local, variables[key]]),
    );

    const record = (action, input) =>
      this.record(name, action, input, (local) => deployedNames.get(local) ?? local);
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
      this.recordSecret(name);
      return host.readCredentials(source);
    };
    return { ...host, environment, readCredentials };
  };

  weigh = (payload, name) => {
    for (const excess of excessesOfPayload(payload)) this.faults.add(`${name} passes ${excess}`);
  };
}

/** An audit that fails the current test on any finding, even if the test expects errors. */
export function auditOfTest() {
  const audit = new Audit();
  afterTest(() => expect(audit.findings).toEqual([]));
  return audit;
}
