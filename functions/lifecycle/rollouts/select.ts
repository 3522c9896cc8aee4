// Which deployments a selector means. Only those that the caller can see are among them.
import pLimit from 'p-limit';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { invalidInput } from '../../../model/problem.ts';
import type { Selector } from '../../../model/selector.ts';
import { listOf } from '../../../model/wording.ts';
import { isVacant } from '../../rules/status/status.ts';
import { may } from '../../rules/teams/rights.ts';
import { checkScope } from '../automation/pauses.ts';
import { fromEveryMatch } from '../search/find.ts';
import type { Services } from '../services.ts';
import { isSelected } from '../../rules/selector.ts';

export const ITEMS_AT_A_TIME = 50;

/** Hands each to `take` as it is read, so that a large fleet's records are never all held at once. */
export async function selectDeployments<Taken extends object>(
  services: Services,
  selector: Selector,
  take: (record: DeploymentRecord) => Taken,
): Promise<Taken[]> {
  const { store, rights } = services;
  const { names, team, owner, endpoint, tags = {} } = selector;
  checkScope(services, selector, 'select.');
  const isThere = (record?: DeploymentRecord): record is DeploymentRecord =>
    record !== undefined && !isVacant(record) && may(rights, 'viewer', record.team);
  const taken = (record?: DeploymentRecord) =>
    isThere(record) && isSelected(record, { ...selector, names: undefined }) ? [take(record)] : [];

  if (!names) {
    const filter = { team, owner, endpoint, tags: Object.entries(tags) };
    return (await fromEveryMatch(services, filter, taken)).flat();
  }

  const unknown: string[] = [];
  const distinct = new Map(names.map((name) => [name.toLowerCase(), name]));
  const found = await pLimit(ITEMS_AT_A_TIME).map(distinct.values(), async (name) => {
    const record = await store.deployments.get(name);
    if (!isThere(record)) unknown.push(name);
    return taken(record);
  });
  if (unknown.length > 0)
    throw invalidInput({
      path: 'select.names',
      message: `There is no deployment ${listOf(unknown.sort())}.`,
    });
  return found.flat();
}
