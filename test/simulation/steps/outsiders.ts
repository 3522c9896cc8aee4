// What happens on a platform that Tenure did not ask for.
import { isCalled, RENAMED } from '../identities.ts';
import { switchFor } from '../switches.ts';

const additions = ['attach-disk', 'add-disk', 'add-machine'];

const meddling = (event, fieldsFor = () => ({})) => ({
  play({ name }, { chance, clock, history, ledger, platforms, checks, note }) {
    const record = ledger.records.get(name);
    const machines = ledger.built.has(name) ? ledger.inventory().machinesOf(name) : [];
    const machine = chance.pick(machines.filter((each) => !isCalled(each, history.bystanders[name])));
    const adds = additions.includes(event);
    // Nothing can save what is added between Tenure's last look and its delete.
    const isRisky =
      adds &&
      (record?.work.queue.length > 0 || record?.work.calls.some(({ state }) => state !== 'succeeded'));
    if (!machine || isRisky) return;
    // vRA 8 takes no disk off a half-made machine, so a destroy rightly fails until the disk's owner has seen to it.
    const isHalfMade = record?.observed.inventory.some(
      (item) => item.platformId === machine.id && item.broken,
    );
    if (event === 'attach-disk' && isHalfMade) return;

    const before = checks.lookAtPlatform();
    const act = { id: machine.id, do: event, ...fieldsFor(machine, ledger.meddlings.length) };
    if (!platforms.some((platform) => platform.outside(act))) return;
    note(`${name}: someone else acts on ${machine.component ?? machine.name}: ${event}`);
    ledger.meddlings.push({ name, machineId: machine.id, event, at: clock.now() });

    const after = ledger.inventory();
    // On vRA 7 a disk is part of its machine, whoever added it.
    const isDetachable = event === 'attach-disk' && record.platform !== 'vra7';
    for (const item of after.items.filter(({ id }) => adds && !before.get(id)))
      ledger.strangers.set(item.id, { name, isDetachable, machine: after.get(item.attachedTo) ?? item });
    checks.tell('afterMeddling', after);
  },
});

const theirDisk = (_, number) => ({ name: `theirs-${number}`, sizeGb: 1 });

export const outsiderSteps = {
  'they-power-off': meddling('power-off'),
  'they-delete': meddling('delete'),
  'they-attach-disk': meddling('attach-disk', theirDisk),
  'they-add-disk': meddling('add-disk', theirDisk),
  'they-add-machine': meddling('add-machine', (_, number) => ({ name: `theirs-${number}` })),
  'they-rename': meddling('rename', ({ name }) => ({ name: `${name}${RENAMED}` })),
  'they-keep-busy': meddling('busy', () => ({ ms: 45_000 })),
  lapse: {
    play(_, stage) {
      stage.note('Tokens lapse for 10 seconds.');
      return switchFor(10_000, 'lapsing', stage);
    },
  },
};
