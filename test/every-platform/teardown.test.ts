import { fromNow, platforms, startQuickly, tasksOf } from '../support/platforms.ts';
import { eachPart, testWith } from './abilities.ts';

const outcomesOf = ({ receipt }) => receipt.map(({ kind, outcome }) => `${kind} ${outcome}`);
const linesOf = ({ receipt }) =>
  receipt.map(({ kind, platformId, outcome }) => `${kind} ${platformId} ${outcome}`).sort();

describe.each(platforms)('on $name', (platform) => {
  const { spec, calls, looseParts } = platform;
  const allAlreadyGone = eachPart(platform, 'already-gone');

  testWith(platform, 'remove-machines')(
    'removing a machine leaves its siblings’ power alone, and the receipts account for everything',
    async () => {
      const tenure = await startQuickly();
      const [stopped, removed, running] = (await tenure.provision(spec(3, [{ power: 'off' }]))).machines;
      const before = await tenure.sim.inventory();
      const goes = ({ id, attachedTo }) => [id, attachedTo].includes(removed.platformId);
      const deleted = (items) => items.map(({ kind, id }) => `${kind} ${id} deleted`).sort();
      const since = await fromNow(tenure);

      const removal = await tenure.succeed('lab', { action: 'remove-machines', machines: [removed.name] });

      const rest = before.filter((item) => !goes(item));
      const itsNic = rest
        .filter(({ name }) => name === `${removed.name}-nic`)
        .map(({ id }) => `other ${id} kept`);
      expect(linesOf(removal)).toEqual([...deleted(before.filter(goes)), ...itsNic].sort());
      expect(await tenure.sim.inventory()).toEqual(rest);
      expect((await since()).power.filter(({ machine }) => machine !== removed.platformId)).toEqual([]);
      expect((await tenure.deployment('lab')).machines).toMatchObject([
        { platformId: stopped.platformId, power: 'off' },
        { platformId: running.platformId, power: 'on' },
      ]);

      const destroy = await tenure.finish((await tenure.api.delete('/v1/deployments/lab')).body);

      expect(linesOf(destroy)).toEqual(deleted(rest));
      expect(await tenure.sim.inventory()).toEqual([]);
      expect(await tenure.deployment('lab')).toMatchObject({ status: 'destroyed', machines: [] });
    },
  );

  test('a destroy can be repeated, during and after, and its work is done once', async () => {
    const tenure = await startQuickly();
    await tenure.provision(spec());
    const since = await fromNow(tenure);

    const [first, during] = [
      await tenure.ask('lab', { action: 'destroy' }),
      await tenure.ask('lab', { action: 'destroy' }),
    ];
    const ended = [
      await tenure.finish(first),
      await tenure.finish(during),
      await tenure.act('lab', { action: 'destroy' }),
    ];

    expect(ended.map(({ status }) => status)).toEqual(['succeeded', 'succeeded', 'succeeded']);
    expect(outcomesOf(ended[2])).toEqual(allAlreadyGone);
    expect((await since()).tasks).toEqual(tasksOf(calls.destroy));
    expect(await tenure.sim.inventory()).toEqual([]);
  });

  test('a deployment deleted by someone else reads as missing, and destroying it succeeds', async () => {
    const tenure = await startQuickly();
    const { platformId } = await tenure.provision(spec());
    for (const { id } of looseParts ? await tenure.sim.inventory() : [{ id: platformId }])
      await tenure.sim.outside(id, 'delete');
    const since = await fromNow(tenure);

    await tenure.succeed('lab', { action: 'refresh' });

    expect(await tenure.deployment('lab')).toMatchObject({ status: 'missing', machines: [] });
    expect((await tenure.refusal('lab', { action: 'power-on' })).code).toBe('missing');
    expect(outcomesOf(await tenure.succeed('lab', { action: 'destroy' }))).toEqual(allAlreadyGone);
    expect(tenure.published.filter(({ type }) => type === 'deployment.missing')).toHaveLength(1);
    expect((await since()).tasks).toEqual([]);
  });

  test('a machine that someone else deleted is told apart from those that we did', async () => {
    const tenure = await startQuickly();
    const [gone] = (await tenure.provision(spec(2))).machines;
    await tenure.sim.outside(gone.platformId, 'delete');

    const destroy = await tenure.succeed('lab', { action: 'destroy' });

    expect(outcomesOf(destroy).slice(0, 2)).toEqual(['machine already-gone', 'machine deleted']);
    expect(await tenure.sim.inventory()).toEqual([]);
  });

  test('the destroy that left the machine fails, and says what is left', async () => {
    const tenure = await startQuickly();
    await tenure.provision(spec());
    const deletion = calls.destroy.find(({ method }) => method === 'DELETE') ?? calls.destroy.at(-1);
    await tenure.sim.set({ taskFaults: [{ kind: deletion.task, do: 'no-effect' }] });

    const destroy = await tenure.act('lab', { action: 'destroy' });

    expect(destroy.error.code).toBe('no-effect');
    expect(outcomesOf(destroy)).toEqual(eachPart(platform, 'left'));
    expect(linesOf(destroy)).toEqual(
      (await tenure.sim.inventory()).map(({ kind, id }) => `${kind} ${id} left`).sort(),
    );
    expect((await tenure.deployment('lab')).status).toBe('ready');
  });
});
