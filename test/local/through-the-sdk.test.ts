// The scenarios run on stand-ins for AWS and the network. These take the real `tenure local` over the same ground.
import { platforms, startQuickly, tasksOf } from '../support/platforms.ts';
import { functions } from '../support/stack/template.ts';
import { startCompany, webShop } from '../support/teams.ts';
import { goTo, jan, receiver } from '../support/timekeeping.ts';

test.each(platforms)(
  '$name is made once, changed and destroyed, though a reply is lost',
  async ({ spec, calls }) => {
    const { method, path } = calls.provision[0];
    const tenure = await startQuickly({ faults: [{ method, path, do: 'lose-reply' }] }, { local: true });

    await tenure.provision(spec());
    expect(await tenure.sim.tasks()).toEqual(tasksOf(calls.provision));
    await tenure.succeed('lab', { action: 'power-off' });
    await tenure.succeed('lab', { action: 'destroy' });

    expect(await tenure.sim.inventory()).toEqual([]);
  },
);

/** The kinds of AWS call made in a life that has all three workflows, lists, a refresh and a notice that fails. */
async function callsInALife({ local }) {
  const hook = Object.assign(await receiver(), { status: 500 });
  const notify = [{ webhook: hook.url, events: ['operation.succeeded'] }];
  const { tenure, people } = await startCompany({ local, config: { notify } });
  tenure.expectsErrors = true;

  await tenure.provision(webShop());
  await tenure.succeed('shop', { action: 'power-off' });
  for (const api of [tenure.api, people.viewer]) await api.get('/v1/deployments');
  await tenure.api.get('/v1/deployments/shop/operations');
  await tenure.api.get('/v1/deployments/shop/events');
  for (let hour = 10; hour <= 23; hour++) await goTo(tenure, jan(`07 ${hour}:${hour}`));
  // By then the record of the first notice is removed.
  await goTo(tenure, jan('10 10:00'));
  const destroy = await tenure.ask('shop', { action: 'destroy' });
  await tenure.skip(0);
  tenure.service.engine.stop([...tenure.service.engine.running.keys()][0]);
  await tenure.finish(destroy);

  const kinds = [...tenure.audit.calls.values()].map(
    ({ action, resource }) => `${action} ${resource.replace(/(:execution:[^:]+):.*/, '$1')}`,
  );
  return [...new Set(kinds)].sort();
}

test('the SDK makes every kind of call that is granted, and the stand-ins report the same calls', async () => {
  const made = await callsInALife({ local: true });

  const actionsOf = (calls) => new Set(calls.map((call) => call.split(' ')[0]));
  // Lambda itself writes the logs, and `tenure local` has no SES, and no account whose limits doctor could read.
  const granted = Object.values(functions)
    .flatMap(({ grants }) => grants.map(({ action }) => action))
    .filter((action) => !/^(logs|ses):|^lambda:GetAccountSettings$/.test(action));
  expect(actionsOf(made)).toEqual(actionsOf(granted));
  expect(await callsInALife({ local: false })).toEqual(made);
});
