import { startTenure } from '../support/tenure.ts';
import { officeHours } from '../support/timekeeping.ts';

test('without teams, someone who is no operator neither sees nor changes schedules and pauses', async () => {
  const tenure = await startTenure({ config: { operators: ['developers'] } });
  const as = async (groups) =>
    tenure.as((await tenure.api.post('/_local/tokens', { user: 'dana', groups })).body.token);
  const [stranger, operator] = [await as([]), await as(['developers'])];
  await tenure.api.post('/v1/pause', {});
  expect((await operator.put('/v1/schedules/office', officeHours)).status).toBe(200);

  const answers = [
    await stranger.put('/v1/schedules/office', officeHours),
    await stranger.put('/v1/schedules/mine', officeHours),
    await stranger.delete('/v1/schedules/office'),
  ];

  expect(answers.map(({ status }) => status)).toEqual([403, 403, 404]);
  for (const route of ['/v1/schedules', '/v1/pause'])
    expect([
      (await stranger.get(route)).body.items.length,
      (await operator.get(route)).body.items.length,
    ]).toEqual([0, 1]);
});
