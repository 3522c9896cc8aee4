// The way from an adapter to the simulator, with no socket, and with all that can go wrong on it.
import { NoAnswer } from '../../functions/platforms/transport.ts';
import { deliver } from '../../simulator/faults.ts';
import { withOneFlaw } from '../support/flaws.ts';

const taskFaults = { 'task-fails': 'fail', 'task-does-nothing': 'no-effect', 'task-sticks': 'slow' };
/** If one of these only claims success, Tenure has nothing to read back. */
const leavesNoTrace = /reboot|reset|restart|revert|Update\.Tags/i;
const isLogin = (url) => /login|sessions$|token/.test(url);
const page = (status) => ({ status, headers: { 'retry-after': '3' }, body: '<html>Unavailable</html>' });

export function networkTo(platform, { clock, chance, faults, world, checks }) {
  async function arrive({ method, url, headers, body }, where) {
    const isChange = method !== 'GET' && !isLogin(url);
    const isFair = (kind) => kind !== 'task-does-nothing' || !leavesNoTrace.test(url + body);
    const spoils =
      isChange && Object.keys(taskFaults).find((kind) => isFair(kind) && faults.strikes(kind, where));
    if (spoils)
      world.settings.taskFaults = [
        // vRA 7's actions are opaque ids on the wire, so only the task shows that it is a reboot.
        ...(spoils === 'task-does-nothing'
          ? ['Reboot', 'Reset', 'RevertSnapshot'].map((name) => ({
              kind: `Action.${name}`,
              times: 1,
              do: 'slow',
              ms: 1500,
            }))
          : []),
        {
          kind: '',
          times: 1,
          do: taskFaults[spoils],
          message: 'It failed.',
          ms: chance.pick([2, 2, 2, 35]) * 60_000,
        },
      ];
    if (isChange && faults.nextTaskTakes) {
      world.settings.taskFaults = [{ kind: '', times: 1, do: 'slow', ms: faults.nextTaskTakes }];
      faults.nextTaskTakes = undefined;
    }
    const response = await deliver(world, platform, new Request(url, { method, headers, body }));
    world.settings.taskFaults = [];
    if (isChange) checks.lookAtPlatform();
    return {
      status: response.status,
      headers: Object.fromEntries(response.headers),
      body: await response.text(),
    };
  }

  return async (request) => {
    checks.tell('onRequest', request);
    const where = `${request.method} ${new URL(request.url).pathname}`;
    if (faults.strikes('lost-request', where)) throw new NoAnswer('ETIMEDOUT', 'no answer');
    if (faults.strikes('throttled', where)) return page(429);
    const response = await new Promise((resolve) =>
      clock.after(chance.of(platform.name).between(5, 200), async () =>
        resolve(await arrive(request, where)),
      ),
    );
    if (request.method !== 'GET' && faults.strikes('lost-reply', where))
      throw new NoAnswer('ECONNRESET', 'socket hang up');
    if (faults.strikes('server-error', where)) return page(502);
    if (response.status < 300 && faults.strikes('untidy', where)) {
      const { flaw, body } = withOneFlaw(response.body, (flaws) => chance.of('flaws').pick(flaws));
      faults.note(`       ${flaw}`);
      checks.tell('onFlaw', flaw);
      return { ...response, body };
    }
    return faults.strikes('garbage', where) ? page(200) : response;
  };
}
