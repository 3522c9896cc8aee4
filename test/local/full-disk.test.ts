import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { Level } from 'level';
import { afterTest } from '../support/cleanup.ts';
import { jsonApi } from '../support/http.ts';
import { shell } from '../support/programs.ts';
import { linuxServer, startTenure } from '../support/tenure.ts';
import { officeHours } from '../support/timekeeping.ts';
import { local, startConfined } from './program.ts';

test('a full disk is said plainly, and the operation under way finishes once there is room', async () => {
  const tenure = await startTenure({ onDisk: true });
  const operation = await tenure.submit('/deployments', linuxServer());
  await tenure.idle();
  const full = new Error('IO error: table/000003.log: No space left on device');
  Level.prototype.batch = () => Promise.reject(full);
  // That uncovers the method that it inherits.
  const makeRoom = () => delete Level.prototype.batch;
  afterTest(makeRoom);

  const { status, body } = await tenure.api.put('/v1/schedules/office', officeHours);

  const { message } = await tenure.service.broken;
  expect(message).toMatch(/^The disk that holds .* is full\. Nothing that was stored is lost\./);
  expect([status, body.detail]).toEqual([500, message]);
  // A write behind a torn one would be lost, so none is tried even if there is room again.
  makeRoom();
  expect((await tenure.api.put('/v1/schedules/office', officeHours)).status).toBe(500);
  await tenure.restart();
  expect(await tenure.finish(operation)).toMatchObject({ status: 'succeeded' });
  expect(await tenure.sim.inventory('machine')).toHaveLength(1);
});

test('a write that is cut short stops tenure local with one line, and all that it had accepted is kept', async () => {
  const { folder, serve } = shell();
  await serve('sim', '--config-out', 'tenure.yaml');
  const { api, ended } = await startConfined(folder, { fileBlocks: '20' });

  const accepted = [];
  for (let name = 's100'; (await api.put(`/v1/schedules/${name}`, officeHours)).status === 200;)
    name = `s${100 + accepted.push(name)}`;

  expect(await ended).toEqual({
    code: 1,
    err: expect.stringMatching(/^error: data.table cannot be written \(.*File too large\)\. Nothing .*\n$/),
  });
  const { url, token } = await serve(...local);
  const { body } = await jsonApi(url, { authorization: `Bearer ${token}` }).get('/v1/schedules?limit=200');
  expect(accepted.length).toBeGreaterThan(5);
  expect(body.items.map(({ name }) => name)).toEqual(accepted);
});

(existsSync('/dev/full') ? test : test.skip)('a disk that is full at the start is said plainly', async () => {
  const { folder, serve, run } = shell();
  await serve('sim', '--config-out', 'tenure.yaml');
  mkdirSync(path.join(folder, 'data'));
  symlinkSync('/dev/full', path.join(folder, 'data/key.new'));

  expect(await run(...local)).toMatchObject({
    code: 1,
    err: expect.stringMatching(/^error: The disk that holds data is full\..*\n$/),
  });
});
