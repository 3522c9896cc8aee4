// Which hooks apply to a deployment, and at which points an operation meets them.
import type { ActionName, Request } from '../../../model/actions.ts';
import { allHooks, type Config } from '../../../model/config.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { ConfiguredHook, HookPoint } from '../../../model/hooks.ts';
import { Refusal } from '../../../model/problem.ts';
import { listOf } from '../../../model/wording.ts';
import { actionsOf } from '../../actions/equivalents.ts';
import type { Change } from '../goals/change.ts';
import { isConvergence } from '../goals/index.ts';
import { machinesToRevive, revives } from '../leases/lease.ts';
import { revised } from '../revise.ts';
import { isSelected } from '../selector.ts';
import type { Rights } from '../teams/rights.ts';
import { hasCome } from '../time.ts';

/** In the order in which they run: the company's, and then its team's. */
export function hooksFor(config: Config, record: DeploymentRecord): ConfiguredHook[] {
  if (record.kind === 'kept-disk') return [];
  return allHooks(config).filter(
    ({ team = record.team, select }) => team === record.team && (!select || isSelected(record, select)),
  );
}

/** The actions whose hooks a request meets. Taking machines away meets those of a destroy, whichever way it is asked. */
export function hookedActions(
  record: DeploymentRecord,
  request: Request,
  now: string,
  changes: Change[] = [],
): ActionName[] {
  const actions = [
    request.action,
    ...(isConvergence(request) ? changes.flatMap(actionsOf) : powerActionsOf(record, request, now)),
  ];
  return [
    ...new Set<ActionName>([
      ...actions,
      ...(actions.includes('remove-machines') ? ['destroy' as const] : []),
    ]),
  ];
}

/** A recycle stops machines, and a restore or an extension starts those that a lease or a recycle stopped. */
function powerActionsOf(record: DeploymentRecord, request: Request, now: string): ActionName[] {
  const { lease, recycled } = record.desired;
  if (request.action === 'recycle') return recycled ? [] : ['power-off'];
  if (!revives(request)) return [];
  const own = recycled ? recycled.formerLease : lease;
  if (request.action === 'restore' && own && hasCome(own.expiresAt, now)) return [];
  return machinesToRevive(revised(record, { desired: { lease: undefined } })).length > 0 ? ['power-on'] : [];
}

/** Each hook's points that apply. An after-destroy is not among them: it follows what has gone, and not what was asked. */
export function pointsOf(hooks: ConfiguredHook[], when: 'before' | 'after', actions: ActionName[]) {
  const points = actions
    .map((action): HookPoint => `${when}-${action}`)
    .filter((point) => point !== 'after-destroy');
  return hooks.flatMap((hook) =>
    points.filter((point) => hook.on.includes(point)).map((point) => ({ hook, point })),
  );
}

export const setsMachines = (point: string) =>
  point === 'before-provision' || point === 'before-add-machines';

/** For a dry run, in the order in which they would be called. */
export function hooksAhead(config: Config, record: DeploymentRecord, actions: ActionName[]) {
  if (record.gone) return [];
  const hooks = hooksFor(config, record);
  const owed = allHooks(config).filter(
    (hook) =>
      record.hooks?.owed.includes(hook.key) === true ||
      hooks.some(({ key, on }) => key === hook.key && on.includes('after-destroy')),
  );
  return [
    ...pointsOf(hooks, 'before', actions),
    ...(actions.includes('destroy') ? owed.map((hook) => ({ hook, point: 'after-destroy' })) : []),
    ...pointsOf(hooks, 'after', actions),
  ].map(({ hook, point }) => ({ name: hook.name, point }));
}

/** A tag, an owner or a move must not be a way round a hook. With no `after`, the deployment is released. */
export function checkKeepsHooks(
  config: Config,
  rights: Rights,
  before: DeploymentRecord,
  after?: DeploymentRecord,
): void {
  const kept = new Set(after && hooksFor(config, after).map(({ key }) => key));
  const lost = [
    ...hooksFor(config, before).map(({ key }) => key),
    ...(after ? [] : (before.hooks?.owed ?? [])),
  ].filter((key) => !kept.has(key));
  if (lost.length > 0 && !rights.isAdmin && !before.gone)
    throw new Refusal(
      'forbidden',
      `This would take ${before.name} out of the hook ${listOf([...new Set(lost)])}, which only an administrator may do.`,
    );
}
