// The tour's hook is the example IPAM, as it stands in the package.
import { pathToFileURL } from 'node:url';
import { listen, type Listening, serverFor } from '../../local/listen.ts';

interface Example {
  ipam: (settings: object) => { handle: (message: unknown) => { statusCode: number; body?: string } };
}

export async function serveIpam(exampleFile: string): Promise<Listening> {
  const { ipam } = (await import(pathToFileURL(exampleFile).href)) as Example;
  const addresses = Array.from({ length: 50 }, (_, index) => `10.30.0.${201 + index}`);
  const { handle } = ipam({ network: 'lan', addresses, domain: 'example.com' });
  async function fetch(request: Request): Promise<Response> {
    const { statusCode: status, body } = handle(await request.json());
    return new Response(body, { status });
  }
  return listen(serverFor({ fetch }));
}
