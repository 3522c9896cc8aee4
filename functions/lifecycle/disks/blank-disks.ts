import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { Refusal } from '../../../model/problem.ts';
import { type Need, ofKind } from '../../rules/goals/change.ts';
import { listKeptDisks } from '../queries/list.ts';
import type { Services } from '../services.ts';

/** Someone who rebuilds a machine expects its data back, and would not notice a blank disk until too late. */
export async function checkNoKeptDiskWaits(
  services: Services,
  { name: deployment, team }: DeploymentRecord,
  changes: Need[],
): Promise<void> {
  const specs = [
    ...ofKind(changes, 'create').flatMap(({ spec }) => spec.machines ?? []),
    ...ofKind(changes, 'create-machine').map(({ spec }) => spec),
  ];
  const blanks = [
    ...specs.flatMap(({ name: machine, disks = [] }) =>
      disks.filter(({ id }) => !id).map(({ name }) => ({ machine, name })),
    ),
    ...ofKind(changes, 'add-disk').map(({ machine, name }) => ({
      machine: machine.component ?? machine.name,
      name,
    })),
  ];
  const wanted = new Set(blanks.map(({ machine, name }) => `${machine}/${name}`.toLowerCase()));

  for (let cursor: string | undefined, more = wanted.size > 0; more; more = cursor !== undefined) {
    const page = await listKeptDisks(services, { deployment, team }, { limit: 200, cursor });
    const waiting = page.items.find(({ machine, name }) =>
      wanted.has(`${machine ?? ''}/${name}`.toLowerCase()),
    );
    if (waiting) {
      const { name, machine, id } = waiting;
      const advice = `Bring it back with its id, ${id}, or delete it first.`;
      throw new Refusal(
        'wrong-state',
        `The disk "${name}" of ${machine ?? deployment} was kept, so no blank one is made. ${advice}`,
        { remedy: { kind: 'delete-kept-disk', params: { id } } },
      );
    }
    cursor = page.cursor;
  }
}
