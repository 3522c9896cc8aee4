// People cancel, retry and resolve operations.
import { identityOf, machineNamed } from '../identities.ts';

const intervention = (verb, isFit) =>
  async function ({ name }, { cloud, note }) {
    const target = (await cloud.request('GET', `/deployments/${name}/operations`))?.body.items?.find(isFit);
    const answer = target && (await cloud.request('POST', `/operations/${target.id}/${verb}`));
    if (answer) note(`${name}: asked to ${verb} ${target.action}: ${answer.body.detail ?? 'accepted'}`);
  };

/** What an administrator who looks at the platform would say of a call. Nothing, if it leaves no trace there. */
function truthAbout({ makes, summary, savedAt }, deployment, { ledger, world }) {
  const inventory = ledger.inventory();
  if (makes) {
    // The checks see an ARM deployment under Tenure's name. Its own is the end of its id.
    const isIt = (item) =>
      item.kind === makes.kind &&
      (item.name === makes.name ||
        item.id.endsWith(`/${makes.name}`) ||
        identityOf(item) === machineNamed(makes.name));
    const made = makes.kind === 'disk' ? inventory.disk(makes.name) : inventory.items.find(isIt);
    if (made) return { outcome: 'made', platformId: made.id };
    // Not every platform's inventory lists snapshots, but none outlives its machine there.
    const mayBeHidden = makes.kind === 'other' && inventory.machinesOf(deployment).length > 0;
    return mayBeHidden ? undefined : { outcome: 'not-made' };
  }
  const rebooted = /^reboot (\S+)$/i.exec(summary)?.[1];
  const machine = rebooted && inventory.machine(deployment, rebooted);
  if (!machine) return undefined;
  const hasStarted = world.journal.power.some(
    (change) => change.machine === machine.id && change.to === 'on' && change.at >= savedAt,
  );
  return { outcome: hasStarted ? 'made' : 'not-made' };
}

/** The administrator keeps an eye on the deployment for a few minutes, and speaks only once nothing runs. */
async function resolve({ name }, stage) {
  const { clock, cloud, ledger, note } = stage;
  for (let look = 0; look < 6; look++) {
    await clock.sleep(30_000);
    const { calls = [], queue } = ledger.records.get(name)?.work ?? {};
    const call = calls.find(
      ({ state, sendBy }) => !['succeeded', 'failed'].includes(state) && sendBy < clock.now(),
    );
    const truth = call && queue.length === 0 && ledger.isPlatformIdle() && truthAbout(call, name, stage);
    if (!truth) continue;
    const body = { ...truth, call: call.key };
    const answer = await cloud.request('POST', `/operations/${call.operationId}/resolve`, body);
    note(`${name}: resolved "${call.summary}" as ${truth.outcome}: ${answer?.body.detail ?? 'accepted'}`);
  }
}

export const interveningSteps = {
  cancel: { weight: 2, play: intervention('cancel', ({ done }) => !done) },
  retry: { weight: 3, play: intervention('retry', ({ done, status }) => done && status !== 'succeeded') },
  resolve: { weight: 2, play: resolve },
};
