// What happens on a platform that Tenure did not ask for.
import { isCalled } from '../identities.ts';
import { switchFor } from '../switches.ts';

const meddling = (event, fieldsAt = () => ({})) => ({
  play({ name }, { chance, clock, history, ledger, platforms, checks, note }) {
    const record = ledger.records.get(name);
    const machines = ledger.built.has(name) ? ledger.inventory().machinesOf(name) : [];
    const machine = chance.pick(machines.filter((each) => !isCalled(each, history.bystanders[name])));
    // Nothing can save a disk that is attached between Tenure's last look and its delete.
    const isRisky =
      event === 'attach-disk' &&
      (record?.queue.length > 0 || record?.calls.some(({ state }) => state !== 'succeeded'));
    // On vRA 7 a disk is part of its machine, whoever added it.
    const isNotTheirs = event === 'attach-disk' && record?.platform === 'vra7';
    if (!machine || isRisky || isNotTheirs) return;

    checks.lookAtPlatform();
    platforms.some((platform) => platform.outside({ id: machine.id, do: event, ...fieldsAt(clock.time) }));
    note(`${name}: someone else acts on ${machine.component ?? machine.name}: ${event}`);
    ledger.meddlings.push({ name, machineId: machine.id, event, at: clock.now() });
    checks.tell('afterMeddling', ledger.inventory());
  },
});

export const outsiderSteps = {
  'they-power-off': meddling('power-off'),
  'they-delete': meddling('delete'),
  'they-attach-disk': meddling('attach-disk', (time) => ({ name: `theirs-${time}`, sizeGb: 1 })),
  'they-keep-busy': meddling('busy', () => ({ ms: 45_000 })),
  lapse: {
    play(_, stage) {
      stage.note('Tokens lapse for 10 seconds.');
      return switchFor(10_000, 'lapsing', stage);
    },
  },
};
