import { directTransport } from '../support/loopback.ts';
import { platforms, startQuickly } from '../support/platforms.ts';

const page = '<html><title>Request rejected</title><body><p>Blocked by rule 942100.</p></body></html>';

test.each(platforms)(
  'on $name, a change that a firewall turns away fails with the firewall’s words',
  async ({ spec }) => {
    let isBlocking = false;
    function transportFor(endpoint) {
      const send = directTransport(endpoint);
      return async (request) =>
        isBlocking && request.method !== 'GET' ? { status: 400, headers: {}, body: page } : send(request);
    }
    const tenure = await startQuickly({}, { transportFor });
    await tenure.provision(spec());
    isBlocking = true;

    const { error } = await tenure.act('lab', { action: 'reboot' });

    expect(error.detail).toContain('Blocked by rule 942100');
  },
);
