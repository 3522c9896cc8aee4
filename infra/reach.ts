// Tells whoever synthesizes the stack what the functions must be able to reach from their subnets.
import { Annotations } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import { awsServices } from '../model/aws.ts';
import { allChannels, allHooks, type Config } from '../model/config.ts';
import { servicesCalledWith } from '../model/network.ts';
import { type Recipient, recipientOf } from '../model/notices.ts';
import type { Foundation } from './functions.ts';
import { endpointsToMake } from './network.ts';

/** The host only: the rest of a chat's address is a secret. */
const hostOf = (url: string) => new URL(url).host;
const hostIn = (address: Recipient['address']) =>
  typeof address === 'string' ? hostOf(address) : `The host in ${address.secret ?? ''}`;
const by = (proxy?: string) => (proxy ? `, through the proxy ${hostOf(proxy)}` : '');

function platformsIn({ endpoints }: Config): string[] {
  return endpoints.map((endpoint) => {
    const urls = 'loginUrl' in endpoint ? [endpoint.url, endpoint.loginUrl] : [endpoint.url];
    return `${urls.map(hostOf).join(' and ')} (the endpoint ${endpoint.name})${by(endpoint.proxy)}`;
  });
}

function channelsIn(config: Config): string[] {
  const hooks = allChannels(config).flatMap(({ channel, path }) => {
    const { kind, address } = recipientOf(channel);
    if (kind === 'email') return [];
    return `${hostIn(address)} (${path})`;
  });
  return [...hooks, ...(config.mail?.smtp ? [`${hostOf(config.mail.smtp)} (mail.smtp)`] : [])];
}

function hooksIn(config: Config): string[] {
  return allHooks(config).flatMap(({ webhook, path }) => (webhook ? `${hostIn(webhook)} (${path})` : []));
}

export function sayWhatToReach(scope: Construct, { config, settings, network }: Foundation): void {
  if (!network) return;
  const { oidc } = config;
  const made = endpointsToMake(config, settings);
  const lines = [
    ...servicesCalledWith(config).map(
      (service) =>
        `${awsServices[service]}, ${made.includes(service) ? 'through a VPC endpoint that this stack makes' : `through your own VPC endpoint for ${service}, or a NAT gateway`}`,
    ),
    ...platformsIn(config),
    ...(oidc?.verifiedBy === 'function'
      ? [`${hostOf(oidc.issuer)} (the identity provider’s keys)${by(oidc.proxy)}`]
      : []),
    ...channelsIn(config),
    ...hooksIn(config),
  ];
  const wayIn =
    settings.private && !network.apiEndpoint
      ? ['Callers need your own VPC endpoint for execute-api in this VPC, with private DNS.']
      : [];
  Annotations.of(scope).addInfo(
    [
      'From their subnets, the functions must be able to reach:',
      ...lines.map((line) => `  ${line}`),
      ...wayIn,
    ].join('\n'),
  );
}
