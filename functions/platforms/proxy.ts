// Tunnels to a platform through an HTTP proxy, which may ask for a password.
import { HttpsProxyAgent, type HttpsProxyAgentOptions } from 'https-proxy-agent';
import * as z from 'zod';
import { messageOf } from '../../model/problem.ts';

/** The code for a proxy that would not connect us, so that the platform has seen nothing. */
export const NO_TUNNEL = 'ENOTUNNEL';

class NoTunnel extends Error {
  readonly code = NO_TUNNEL;
}

/** Basic authentication has no way to carry a colon in the name. */
const Credentials = z.object({ username: z.string().regex(/^[^:]+$/), password: z.string() });

/** Reads the password once, and again after the proxy has refused it, so that a rotation needs no deploy. */
export class ProxyLogin {
  private header?: string;

  constructor(private readonly read: () => Promise<unknown>) {}

  async authorization(): Promise<string> {
    if (this.header) return this.header;
    const stored = await this.read().catch((error: unknown) => {
      throw new NoTunnel(`proxyCredentials: ${messageOf(error).replace(/\.$/, '')}`);
    });
    const { data } = Credentials.safeParse(stored);
    if (!data)
      throw new NoTunnel('proxyCredentials must hold {"username", "password"}, with no colon in the name');
    return (this.header = `Basic ${Buffer.from(`${data.username}:${data.password}`).toString('base64')}`);
  }

  forget(): void {
    this.header = undefined;
  }
}

export class TunnelAgent extends HttpsProxyAgent<string> {
  constructor(
    proxy: string,
    options: HttpsProxyAgentOptions<string>,
    private readonly login?: ProxyLogin,
  ) {
    super(proxy, options);
  }

  override async connect(...[request, options]: Parameters<HttpsProxyAgent<string>['connect']>) {
    // As a header of the tunnel alone. In the address it would be in the library's debug log.
    if (this.login) this.proxyHeaders = { 'Proxy-Authorization': await this.login.authorization() };
    const answer = { statusCode: 0 };
    request.once('proxyConnect', ({ statusCode }: typeof answer) => (answer.statusCode = statusCode));
    // The library applies its TLS options only to the proxy. The platform behind it needs them too.
    const { ca } = this.connectOpts;
    const socket = await super.connect(request, options.secureEndpoint ? { ...options, ca } : options);
    if (answer.statusCode === 200) return socket;

    // The library would pass it on as the platform's answer, where a 403 is a refused login and a 502 an unknown outcome.
    const answered = `the proxy ${this.proxy.host} answered ${answer.statusCode}`;
    if (answer.statusCode !== 407) throw new NoTunnel(answered);
    this.login?.forget();
    throw new NoTunnel(
      `${answered}: ${this.login ? 'it refuses what proxyCredentials holds' : 'it wants a password, which goes in proxyCredentials'}`,
    );
  }
}
