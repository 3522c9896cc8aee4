// There is always a way out: whatever state a history has left a deployment in, people can get rid of it.
import { comeToRest, livingIn } from './rest.ts';
import { askingSteps } from './steps/asking.ts';
import { interveningSteps } from './steps/intervening.ts';

async function getRidOf({ name, desired }, stage) {
  const { cloud, ledger } = stage;
  ledger.unprotected.add(ledger.importedFrom.get(name) ?? name);
  await cloud.request('PATCH', `/deployments/${name}`, { protected: false });
  // Tenure deletes nothing that it only observes.
  const action = desired.management === 'observe' ? 'release' : 'destroy';
  await askingSteps.ask.play(
    { name, request: { action, ...(desired.recycled && action === 'destroy' && { now: true }) } },
    stage,
  );
}

/** A graceful-only machine that vRA 7 has parked cannot shut down, so a person does what the error says. */
async function freeParked({ name, desired, work }, { cloud }) {
  const advice = /^(\S+) is held by .* To free it, run "([^"]+)"/.exec(work.failures?.at(-1)?.detail ?? '');
  if (!advice) return;
  const [, machine, action] = advice;
  const ask = (request) => cloud.request('POST', `/deployments/${name}/operations`, request);
  if (desired.lease?.expiry) await ask({ action: 'extend-lease', by: '1d' });
  await ask({ action: 'run', machines: [machine], name: action });
}

export async function windUp(stage) {
  const { ledger, broken, note } = stage;
  const forEachLeft = (work) => Promise.all(livingIn(ledger).map((record) => work(record, stage)));
  note('All that is left is destroyed.');
  ledger.isWindingUp = true;
  await forEachLeft(getRidOf);
  await comeToRest(stage);
  if (livingIn(ledger).length === 0) return;

  await forEachLeft(interveningSteps.resolve.play);
  await forEachLeft(freeParked);
  await forEachLeft(getRidOf);
  await comeToRest(stage);
  for (const { name, work } of livingIn(ledger))
    broken('there is a way out', `${name}: ${JSON.stringify(work.failures)}`);
}
