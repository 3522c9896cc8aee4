// The template functions that tell of the deployment's surroundings, and that build ids.
import { Temporal } from 'temporal-polyfill';
import type { Json } from '../json.ts';
import { invalidTemplate } from '../refusal.ts';
import { location, providers, subscription, subscriptionId, tenant } from '../seed.ts';
import { groupIn, nameIn } from '../state.ts';
import { type TemplateFunction, text } from './functions.ts';

export interface Surroundings {
  deploymentId: string;
  time: string;
  newGuid: () => string;
}

export function resourceIdIn(scope: string, type: string, names: string[]): string {
  const [namespace = '', ...kinds] = type.split('/').filter(Boolean);
  if (kinds.length !== names.length || names.includes(''))
    throw invalidTemplate(
      `The resource '${names.join('/')}' of type '${type}' has incorrect segment lengths.`,
    );
  return `${scope}/providers/${namespace}${kinds.map((kind, index) => `/${kind}/${names[index] ?? ''}`).join('')}`;
}

/** The type is the first operand with a slash. Before it come the subscription and the group, if they are given. */
function idFrom(operands: Json[], scopeOf: (before: string | undefined) => string): string {
  const parts = operands.map(text);
  const typeAt = parts.findIndex((part) => part.includes('/'));
  return resourceIdIn(scopeOf(parts[typeAt - 1]), parts[typeAt] ?? '', parts.slice(typeAt + 1));
}

export function functionsOf({ deploymentId, time, newGuid }: Surroundings): Record<string, TemplateFunction> {
  const group = groupIn(deploymentId);
  return {
    deployment: () => ({ name: nameIn(deploymentId), properties: { mode: 'Incremental' } }),
    resourcegroup: () => ({ id: group, name: nameIn(group), location, tags: {} }),
    subscription: () => ({ id: subscription, subscriptionId, tenantId: tenant }),
    tenant: () => ({ tenantId: tenant }),
    environment: () => ({
      name: 'AzureCloud',
      authentication: { loginEndpoint: 'https://login.microsoftonline.com/' },
      suffixes: { storage: 'core.windows.net', keyvaultDns: '.vault.azure.net' },
    }),
    providers: (namespace) => ({ apiVersions: providers[text(namespace)]?.versions ?? [] }),
    pickzones: () => ['1'],
    newguid: newGuid,
    // Neither takes note of a format.
    utcnow: () => time,
    datetimeadd: (from, duration) =>
      Temporal.Instant.from(text(from)).toZonedDateTimeISO('UTC').add(text(duration)).toInstant().toString(),
    resourceid: (...operands) =>
      idFrom(operands, (other) => (other ? `${subscription}/resourceGroups/${other}` : group)),
    subscriptionresourceid: (...operands) => idFrom(operands, () => subscription),
    extensionresourceid: (extended, ...operands) => idFrom(operands, () => text(extended)),
  };
}
