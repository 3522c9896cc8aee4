import { startCompany, webShop } from '../support/teams.ts';
import { linuxServer } from '../support/tenure.ts';
import { officeHours } from '../support/timekeeping.ts';

test('a schedule lists the users that each caller may see, and goes to no team that would leave one behind', async () => {
  const { tenure, people } = await startCompany();
  const put = (team, query = '') => tenure.api.put(`/v1/schedules/office${query}`, { ...officeHours, team });
  const usersFor = async (api) =>
    (await api.get('/v1/deployments?schedule=office')).body.items.map(({ name }) => name);
  await put();
  await tenure.provision(webShop({ schedule: 'office' }));
  await tenure.provision(linuxServer('lake', { team: 'data', schedule: 'office' }));
  await tenure.provision(linuxServer('blog', { team: 'web' }));

  expect([await usersFor(tenure.api), await usersFor(people.viewer)]).toEqual([['lake', 'shop'], ['shop']]);
  for (const query of ['?dryRun=true', ''])
    expect((await put('web', query)).body).toMatchObject({
      code: 'wrong-state',
      errors: [{ path: 'team', message: expect.stringContaining('by "lake".') }],
    });
  await tenure.api.patch('/v1/deployments/lake', { schedule: null });
  expect((await put('web')).body.team).toBe('web');
  expect((await put('data')).body.code).toBe('wrong-state');
});
