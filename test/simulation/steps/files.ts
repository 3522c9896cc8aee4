// People apply files, and try to import what Tenure has already.
import { digest } from '../../../functions/rules/digest.ts';
import { actions } from '../actions.ts';
import { isSomeoneElses } from '../identities.ts';

/** The file resizes one machine, and names the others only so that they stay. */
async function apply({ name, machines: [target], cpus }, { cloud, ledger, note }) {
  const { endpoint, listsMachines, observed } = ledger.records.get(name) ?? {};
  const present = observed?.machines.map((machine) => machine.component ?? machine.name) ?? [];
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

/** At any moment, even while it is being made or torn down, and before its id has reached a record. */
async function importAgain({ name, twin }, { chance, cloud, ledger, note }) {
  const item = chance.pick(
    ledger
      .inventory()
      .of(name)
      .filter((each) => each.kind !== 'other' && !isSomeoneElses(each)),
  );
  if (!item) return;
  const { endpoint, team } = ledger.specs.get(name);
  const answer = await cloud.request('POST', '/imports', { endpoint, team, platformId: item.id, name: twin });
  note(`${name}: asked to import ${item.name} as ${twin}: ${answer?.body.detail ?? answer?.status}`);
}

export const fileSteps = {
  apply: {
    weight: 3,
    draw: (draft) =>
      actions.resize.draw({ ...draft, on: { machines: [draft.chance.pick(draft.deployment.machines)] } }),
    play: apply,
  },
  'import-again': { weight: 3, draw: ({ serial }) => ({ twin: `twin${serial()}` }), play: importAgain },
};
