import { linuxServer, startTenure } from '../support/tenure.ts';

export const WAVE = { tags: { patch: 'wave-1' } };
export const reboots = (more = {}) => ({
  select: WAVE,
  steps: [{ action: 'reboot' }],
  batchSize: 2,
  ...more,
});

/** Deployments of one machine each, called a, b, c and so on. */
export async function provisionWave(tenure, size, more = {}) {
  const names = [...'abcdefgh'].slice(0, size);
  const asked = [];
  for (const name of names)
    asked.push(await tenure.submit('/deployments', linuxServer(name, { ...WAVE, ...more })));
  for (const operation of asked) await tenure.finish(operation);
  return tenure;
}

export const startWave = async (size, options = {}) => provisionWave(await startTenure(options), size);

export const rolloutOf = async ({ api }, { id }) => (await api.get(`/v1/rollouts/${id}`)).body;

export function reachRollout(tenure, rollout, isThere = ({ done }) => done) {
  return tenure.until(async () => {
    const now = await rolloutOf(tenure, rollout);
    return isThere(now) && now;
  });
}

export const runRollout = async (tenure, request) =>
  reachRollout(tenure, await tenure.submit('/rollouts', request));

export const statuses = ({ items }) => items.map(({ status }) => status).join(' ');

export async function rebootTasks({ sim }) {
  return (await sim.journal()).tasks.filter(({ kind }) => kind.includes('Reboot'));
}
