// People import what Tenure has already, and what it has just released.
import { askingSteps } from './asking.ts';

async function importAs(twin, name, isFit, { chance, cloud, ledger, note }) {
  const item = chance.pick(ledger.inventory().of(name).filter(isFit));
  if (!item) return;
  const { endpoint } = ledger.specs.get(name);
  ledger.importedFrom.set(twin, name);
  const request = { endpoint, team: 'default', platformId: item.id, name: twin };
  const answer = await cloud.request('POST', '/imports', request);
  note(`${name}: asked to import ${item.name} as ${twin}: ${answer?.body.detail ?? answer?.status}`);
}

/** At any moment, even while it is being made or torn down, and before its id has reached a record. */
function importAgain({ name, twin }, stage) {
  return importAs(twin, name, (item) => item.kind !== 'other' && !stage.ledger.isSomeoneElses(item), stage);
}

/** Once it is released and the platform is still, two people import it at the same moment. */
async function handOver({ name }, stage) {
  const { clock, ledger } = stage;
  await askingSteps.ask.play({ name, request: { action: 'release' } }, stage);
  for (let look = 0; look < 20; look++) {
    const isReady = ledger.isReleased(name) && ledger.isPlatformIdle();
    await clock.sleep(15_000);
    if (!isReady) continue;
    const heirs = [`${name}.first`, `${name}.second`];
    await Promise.all(heirs.map((heir) => importAs(heir, name, ({ kind }) => kind === 'machine', stage)));
    await clock.sleep(30_000);
    await Promise.all(heirs.map((heir) => workOn(heir, stage)));
    return;
  }
}

/** The one whose import succeeded takes charge of it, and stops, enlarges and starts a machine. */
async function workOn(heir, stage) {
  const { chance, cloud, history, ledger } = stage;
  const record = ledger.records.get(heir);
  const source = ledger.importedFrom.get(heir);
  const bystander = ledger.inventory().machine(source, history.bystanders[source]);
  const machines = record?.whole ? record.observed.latest.machines : [];
  const machine = chance.pick(
    machines.filter(({ platformId }) => !ledger.strangers.has(platformId) && platformId !== bystander?.id),
  );
  if (!machine) return;
  await cloud.request('PATCH', `/deployments/${heir}`, { management: 'full' });
  for (const request of [
    { action: 'power-off' },
    { action: 'resize', cpus: 4, allowRestart: true },
    { action: 'power-on' },
  ])
    await askingSteps.ask.play(
      { name: heir, request: { ...request, machines: [machine.platformId] } },
      stage,
    );
}

export const importSteps = {
  'import-again': { weight: 3, draw: ({ serial }) => ({ twin: `twin${serial()}` }), play: importAgain },
  'hand-over': { weight: 0, play: handOver },
};
