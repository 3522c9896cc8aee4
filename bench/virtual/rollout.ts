// The largest rollout, against the limits of Step Functions, Lambda and API Gateway.
import { MOST_MEMBERS } from '../../model/rollout.ts';
import { MINUTE } from '../../test/simulation/virtual-clock.ts';
import { atMost, count, seconds } from '../measurement.ts';
import { Site } from './site.ts';

/**
 * A Lambda task makes five history events, and a Choice or a Wait two. An execution adds its start, its last state
 * and its end.
 */
const eventsOf = ({ looks, waits }) => 7 * looks + 2 * waits + 4;

const kibibytes = (bytes) => `${Math.ceil(bytes / 1024)} KiB`;
const bytesOf = (value) => Buffer.byteLength(JSON.stringify(value));

function watchLooks({ account }) {
  const watched = { executions: new Map(), largestPayload: 0 };
  account.onInvoke = (event, result) => {
    if (!event.rollout) return;
    const { looks = 0, waits = 0 } = watched.executions.get(event.execution) ?? {};
    watched.executions.set(event.execution, { looks: looks + 1, waits: waits + Number('seconds' in result) });
    watched.largestPayload = Math.max(watched.largestPayload, bytesOf(event), bytesOf(result));
  };
  return watched;
}

async function playRollout(site) {
  const { clock } = site;
  const names = Array.from({ length: MOST_MEMBERS }, (_, index) => `app-${index}`);
  await site.provision(names, { tags: { patch: 'all' } });
  site.tasksTake(20);
  const watched = watchLooks(site);

  const asked = clock.time;
  const request = { select: { tags: { patch: 'all' } }, steps: [{ action: 'reboot' }], batchSize: 5 };
  const { id } = await site.request('POST', '/rollouts', request);
  const acceptedMs = clock.time - asked;
  while (!(await site.request('GET', `/rollouts/${id}?limit=1`)).done) await clock.sleep(MINUTE);
  const rollout = await site.request('GET', `/rollouts/${id}`);
  if (rollout.status !== 'succeeded') throw new Error(`The rollout ${rollout.status}.`);

  return [
    atMost('It is accepted after', acceptedMs, 29_000, seconds),
    { what: 'Executions that carry it', measured: count(watched.executions.size) },
    atMost(
      'History events of the longest',
      Math.max(...[...watched.executions.values()].map(eventsOf)),
      25_000,
      count,
    ),
    atMost('The largest payload', watched.largestPayload, 256 * 1024, kibibytes),
    atMost('The answer with all its items', bytesOf(rollout), 6 * 1024 * 1024, kibibytes),
  ];
}

export const rollout = {
  name: 'rollout',
  title: `a rollout that reboots ${MOST_MEMBERS} deployments, five at a time, on a virtual clock`,
  measure() {
    const site = new Site('vra8', { refreshEvery: '1d' });
    return site.play(() => playRollout(site));
  },
};
