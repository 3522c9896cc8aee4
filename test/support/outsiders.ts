// For scenarios in which someone changes things behind Tenure's back.
import { openStore } from '../../functions/lifecycle/store/index.ts';
import { startQuickly } from './platforms.ts';
import { goTo } from './timekeeping.ts';

/** Lets the hourly refresh come round. */
export async function anHourOn(tenure, name = 'lab') {
  await goTo(tenure, new Date(tenure.clock.time + 3_600_000).toISOString());
  return tenure.deployment(name);
}

export async function planFor({ api }, action, name = 'lab') {
  const { status, body } = await api.post(`/v1/deployments/${name}/operations?dryRun=true`, action);
  if (status !== 200) throw new Error(`There is no plan: ${JSON.stringify(body)}`);
  return body;
}

/** Tenure, with a way to read what it has stored of a deployment. */
export async function startWithRecords(settings = {}) {
  const tenure = await startQuickly(settings);
  const { deployments } = openStore(tenure.service.table, tenure.clock);
  return { tenure, recordOf: (name) => deployments.get(name) };
}
