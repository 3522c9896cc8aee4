// The checks that are the same on every platform.
import type { CredentialSource } from '../../model/address.ts';
import { Refusal } from '../../model/problem.ts';
import type { LogIn, Sessions } from '../lifecycle/ports/adapter.ts';
import type { Checkup, Probe } from '../lifecycle/ports/checkup.ts';
import type { Http } from './http.ts';
import type { NoAnswer } from './transport.ts';

type Layer = 'dns' | 'connection' | 'tls';

export function layerOf({ code }: NoAnswer): Layer {
  if (code === 'ENOTFOUND' || code === 'EAI_AGAIN') return 'dns';
  return /CERT|UNABLE_TO_VERIFY|ERR_TLS_|ERR_SSL_|EPROTO/.test(code) ? 'tls' : 'connection';
}

/** One request to each address, by the way that all others go, so that the proxy and the CA are tried too. */
export function networkProbes(http: Http, moreUrls: string[] = []): Pick<Checkup, Layer> {
  const { url, proxy, ca } = http.endpoint;
  const urls = [...new Set([url, ...moreUrls])];
  const hosts = urls.map((address) => new URL(address).host).join(' and ');
  let knocks: Promise<(NoAnswer | undefined)[]> | undefined;

  const probe = (layer: Layer, passed: string, remedy: string): Probe => ({
    remedy,
    async run() {
      const silences = await (knocks ??= Promise.all(urls.map((address) => http.at(address).knock())));
      for (const [index, silence] of silences.entries()) {
        if (silence && layerOf(silence) === layer)
          throw new Refusal('endpoint-misconfigured', `${urls[index] ?? url}: ${silence.message}.`);
      }
      return passed;
    },
  });

  const secured = ca ? 'The certificate is trusted, with caFile.' : 'The certificate is trusted.';
  return {
    dns: probe(
      'dns',
      `The address of ${proxy ? new URL(proxy).host : hosts} is known.`,
      `Check the spelling of ${proxy ? 'proxy' : 'url'}. An internal name needs the functions in a VPC whose resolver forwards to your DNS.`,
    ),
    connection: probe(
      'connection',
      `Connected to ${hosts}${proxy ? ', through the proxy' : ''}.`,
      proxy
        ? 'The functions must reach the proxy, and it must let them CONNECT to this host and port. If it wants a password, it must take Basic authentication with what proxyCredentials holds.'
        : 'Open the route and the firewall from the functions’ subnets to this host and port, or set proxy.',
    ),
    tls: probe(
      'tls',
      url.startsWith('https:') ? secured : 'The address is plain http, on loopback.',
      'Set caFile to the authority that signed the certificate, with any intermediates. The certificate must be in date, and name the host in url.',
    ),
  };
}

/** `account` says which credentials the platform takes, and what else a login depends on. */
export function loginProbe<Session>(
  http: Http,
  sessions: Sessions,
  logIn: LogIn<Session>,
  account: string,
): Probe {
  const { secret, file, env = '', federated }: CredentialSource = http.endpoint.credentials;
  return {
    async run() {
      // The session in hand may be from credentials that have since been changed.
      await sessions.renew(await sessions.current(logIn), logIn);
      return 'The credentials were accepted.';
    },
    remedy: federated
      ? `The application ${federated.clientId} must trust each of the stack’s PlatformRoleArns, for the audience ${federated.audience}.`
      : `${secret ? `The secret ${secret}` : (file ?? env)} must hold ${account}`,
  };
}
