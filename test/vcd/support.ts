import { startQuickly } from '../support/platforms.ts';
import { vApp } from '../support/tenure.ts';

export const startWith = (vcd = {}, options = {}) => startQuickly({ vcd }, options);

/** In the VDC that has policies, and more networks. */
export const inProduction = (machines, more = {}) => vApp(machines, { placement: 'Production', ...more });

/** Why one machine is refused, which must be before vCD has been asked to make anything. */
export async function refusalOf(tenure, machine) {
  const { status, body } = await tenure.api.post(
    '/v1/deployments',
    inProduction([{ name: 'a', ...machine }]),
  );
  expect({ status, tasks: await tenure.sim.tasks() }).toEqual({ status: 400, tasks: [] });
  return body.detail;
}

export const idsIn = (text) => text.match(/urn:vcloud:\w+:[\da-f-]{36}/g);

export const onlyMachine = async ({ sim }) => (await sim.inventory('machine'))[0];
