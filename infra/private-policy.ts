// Who may call a private API.
import { AnyPrincipal, Effect, PolicyDocument, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { PRIVATE_CONSOLE_PATH } from '../model/web-console.ts';
import type { Network } from './network.ts';

export const STAGE = 'tenure';

/** Each is named, since a wildcard for the method would match "GET/iam" too. */
const methods = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'];

const statement = (effect: Effect, resources: string[], conditions: Record<string, unknown>) =>
  new PolicyStatement({
    effect,
    principals: [new AnyPrincipal()],
    actions: ['execute-api:Invoke'],
    resources,
    conditions,
  });

/** Allows `resources` from the network, and denies everything from anywhere else. */
export function onlyFrom({ apiEndpoint, placement }: Network, resources: string[]): PolicyDocument {
  const source = apiEndpoint
    ? { 'aws:SourceVpce': apiEndpoint.vpcEndpointId }
    : { 'aws:SourceVpc': placement.vpc.vpcId };
  return new PolicyDocument({
    statements: [
      statement(Effect.DENY, ['execute-api:/*'], { StringNotEquals: source }),
      ...(resources.length > 0 ? [statement(Effect.ALLOW, resources, { StringEquals: source })] : []),
    ],
  });
}

/**
 * It allows nothing under /iam. An allowance here would stand in for the caller's own, so that any role of any account
 * could call. As it is, a role needs execute-api:Invoke, as at a public API.
 */
export function policyFor(network: Network, forPeople: string[], servesConsole: boolean): PolicyDocument {
  const below = forPeople.flatMap((path) => methods.map((method) => `${method}${path}/*`));
  const starts = servesConsole ? ['GET/', `GET${PRIVATE_CONSOLE_PATH}`] : [];
  return onlyFrom(
    network,
    [...below, ...starts].map((resource) => `execute-api:/${STAGE}/${resource}`),
  );
}
