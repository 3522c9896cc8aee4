import { toItem } from '../../functions/aws/table.ts';
import { linuxServer, startTenure } from '../support/tenure.ts';

const spoil = (method, path, how, more = {}) => ({ faults: [{ method, path, do: how, ...more }] });

/** Makes the table refuse writes from the first for which `isFatal` holds, until it is mended. */
function failingTable() {
  const table = {
    isFatal: undefined,
    isDown: false,
    mend: () => Object.assign(table, { isFatal: undefined, isDown: false }),
  };
  const adjustHost = (host) => {
    host.aws.dynamoDb.middlewareStack.add((next) => (request) => {
      const item = request.input.Item;
      table.isDown ||= !!item && !!table.isFatal?.(item.sk.S, JSON.parse(toItem(item).data));
      if (table.isDown && item) throw new Error('The table is out of reach.');
      return next(request);
    });
    return host;
  };
  return { table, adjustHost };
}

describe('a lost reply', () => {
  test('one empty search proves nothing: a deployment that is slow to appear is not made again', async () => {
    const settings = { ...spoil('POST', '/request', 'lose-reply'), vra8: { newDeploymentHiddenMs: 35_000 } };
    const tenure = await startTenure({ settings, endpoint: { settleSeconds: 30 } });

    await tenure.provision();

    expect(await tenure.sim.tasks()).toEqual(['Create']);
  });
});

describe('a service that dies', () => {
  test.each([
    ['before the operation reaches its queue', (kind) => kind === 'deployment'],
    ['before it takes a slot', (kind) => kind === 'slots'],
    ['before its call is saved', (_, record) => record.work?.calls.length > 0],
    ['before the call’s handle is saved', (_, record) => record.work?.calls[0]?.handle],
    ['before its outcome is decided', (_, record) => record.outbox?.ended.length > 0],
    ['before its outcome is filed', (_, record) => record.outcome],
    ['before its slot is freed', (_, record) => record.holders?.length === 0],
  ])('dying %s loses nothing and repeats nothing', async (_, isFatal) => {
    const { table, adjustHost } = failingTable();
    const tenure = await startTenure({ onDisk: true, adjustHost, endpoint: { concurrency: 1 } });
    tenure.expectsErrors = true;
    table.isFatal = isFatal;
    await tenure.api.post('/v1/deployments', linuxServer());
    while (!table.isDown) {
      tenure.clock.jumpTo(tenure.clock.time + 100);
      await new Promise((resolve) => setTimeout(resolve, 10));
    }

    await tenure.service.close();
    table.mend();
    await tenure.start();

    const [provision] = (await tenure.api.get('/v1/operations')).body.items;
    expect((await tenure.finish(provision)).status).toBe('succeeded');
    expect(await tenure.sim.tasks()).toEqual(['Create']);
    await tenure.succeed('shop', { action: 'refresh' });
    expect(tenure.published.filter(({ operationId }) => operationId === provision.id).at(-1).type).toBe(
      'operation.succeeded',
    );
  });

  test('a tick finds nothing to do once all has ended and been reviewed', async () => {
    const tenure = await startTenure();
    await tenure.provision();

    expect(await tenure.tick()).toEqual({ due: 1, failed: 0 });
    expect(await tenure.tick()).toEqual({ due: 0, failed: 0 });
  });
});

describe('a platform that throttles', () => {
  test('Retry-After is obeyed', async () => {
    const tenure = await startTenure({
      settings: spoil('POST', '/request', 'status', { status: 429, retryAfter: 45 }),
    });

    await tenure.provision();

    const [refused, accepted] = await tenure.sim.requests('POST', '/request');
    expect(Date.parse(accepted.at) - Date.parse(refused.at)).toBeGreaterThanOrEqual(45_000);
  });
});
