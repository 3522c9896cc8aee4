// People apply files.
import { digest } from '../../../functions/rules/digest.ts';
import { actions } from '../actions.ts';
import { RENAMED } from '../identities.ts';

/** The file resizes one machine, and names the others only so that they stay. */
async function apply({ name, machines: [target], cpus }, { cloud, ledger, note }) {
  const { endpoint, listsMachines, observed } = ledger.records.get(name) ?? {};
  // The file's author knows nothing of what others have added or renamed.
  const present = (observed?.latest?.machines ?? [])
    .filter(({ platformId }) => !ledger.strangers.has(platformId))
    .map((machine) => machine.component ?? machine.name.replaceAll(RENAMED, ''));
  if (!present.includes(target)) return;
  const others = listsMachines ? present.filter((other) => other !== target) : [];
  const file = {
    name,
    endpoint,
    machines: [{ name: target, cpus }, ...others.map((other) => ({ name: other }))],
  };

  const key = ledger.noteAsked(name, { action: 'apply', machines: [target], cpus });
  ledger.keysById.set(digest(['api', 'user', key]), key);
  const answer = await cloud.request('PUT', `/deployments/${name}?allowRestart=true`, file, {
    'idempotency-key': key,
  });
  note(`${name}: applied a file with ${cpus} CPUs for ${target}: ${answer?.body.detail ?? answer?.status}`);
}

export const fileSteps = {
  apply: {
    weight: 3,
    draw: (draft) =>
      actions.resize.draw({ ...draft, on: { machines: [draft.chance.pick(draft.deployment.machines)] } }),
    play: apply,
  },
};
