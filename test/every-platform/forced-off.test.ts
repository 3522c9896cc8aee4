// Cutting the power of a guest that was meant to shut down is on the operation and in the trail.
import { platforms, startQuickly } from '../support/platforms.ts';
import { vApp } from '../support/tenure.ts';
import { eventsOf, powerOf } from '../support/timekeeping.ts';

const deafGuests = { vra8: { guestTools: false }, vra7: { guestTools: false }, vcd: { guestTools: false } };
const powerOff = { action: 'power-off' };

describe.each(platforms.filter(({ name }) => name !== 'Azure'))('on $name', ({ spec }) => {
  test('each machine whose shutdown failed is named', async () => {
    const tenure = await startQuickly(deafGuests);
    const { machines } = await tenure.provision(spec(2));

    const { id, warnings } = await tenure.succeed('lab', powerOff);

    expect(await powerOf(tenure)).toBe('off off');
    expect(new Set(warnings.map(({ code }) => code))).toEqual(new Set(['forced-off']));
    for (const { name } of machines) expect(warnings.map(({ detail }) => detail).join()).toContain(name);
    expect(eventsOf(tenure, 'operation.warning')).toMatchObject(
      warnings.map(({ code }) => ({ warning: code, operationId: id })),
    );
  });

  test('a shutdown that works, and a hard stop, warn of nothing', async () => {
    const tenure = await startQuickly();
    await tenure.provision(spec(2));

    for (const action of [powerOff, { action: 'power-on' }, { ...powerOff, hard: true }])
      expect((await tenure.succeed('lab', action)).warnings).toEqual([]);
  });
});

test('a stop on the way to a resize is reported too', async () => {
  const tenure = await startQuickly(deafGuests);
  await tenure.provision(vApp(['db']));

  const { warnings } = await tenure.succeed('lab', { action: 'resize', cpus: 4, allowRestart: true });

  expect(warnings).toMatchObject([{ code: 'forced-off' }]);
});

test('on Azure, Tenure does not cut the power when a shutdown fails', async () => {
  const tenure = await startQuickly({ taskFaults: [{ kind: 'deallocate', do: 'fail' }] });
  await tenure.provision(platforms.find(({ name }) => name === 'Azure').spec());

  expect([(await tenure.act('lab', powerOff)).status, await powerOf(tenure)]).toEqual(['failed', 'on']);
});
