// What administrators can do about hooks: see them, and skip one.
import { allHooks } from '../../../model/config.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { HookSkip, HookView } from '../../../model/hooks.ts';
import { invalidInput } from '../../../model/problem.ts';
import { suggest } from '../../../model/wording.ts';
import { hooksOf, nameOfHook, withHooks, withoutHookCalls } from '../../rules/hooks/calls.ts';
import { hooksFor } from '../../rules/hooks/selection.ts';
import { withEvent } from '../../rules/operations/events.ts';
import { revised } from '../../rules/revise.ts';
import { labelOf } from '../../rules/teams/recipients.ts';
import { addSeconds, DAY } from '../../rules/time.ts';
import { signingSecretFor } from '../notices/channels.ts';
import { checkIdentity, requireDeployment } from '../queries/read.ts';
import type { Services } from '../services.ts';
import { wakeAfter } from './callback.ts';

export function listHooks(services: Services): Promise<HookView[]> {
  return Promise.all(
    allHooks(services.config).map(async ({ name, team, on, webhook, lambda = '' }) => ({
      name,
      team,
      on,
      to: webhook ? labelOf({ kind: 'webhook', address: webhook }) : lambda,
      signingSecret: webhook && (await signingSecretFor(services, webhook)),
    })),
  );
}

/** Gives up the hook's open calls about a deployment. With none, it waives the next one, if that comes within a day. */
export async function skipHook(
  services: Services,
  deployment: string,
  { hook, reason }: HookSkip,
  ifMatch?: string,
): Promise<DeploymentRecord> {
  const { config, clock, rights } = services;
  const { id } = await requireDeployment(services, deployment, ifMatch);
  return wakeAfter(services, deployment, (record) => {
    checkIdentity(deployment, record, id);
    const [{ calls, owed, skips }, at] = [hooksOf(record), clock.now()];
    const keys = [
      ...calls.map((call) => call.hook),
      ...hooksFor(config, record).map(({ key }) => key),
      ...owed,
    ];
    const key = keys.find((each) => nameOfHook({ hook: each }) === hook);
    if (!key)
      throw invalidInput({
        path: 'hook',
        message: `No hook "${hook}" applies to ${record.name}. ${suggest(
          hook,
          keys.map((each) => nameOfHook({ hook: each })),
        )}`,
      });

    const open = calls.filter((call) => call.hook === key);
    const skipped =
      open.length > 0
        ? withoutHookCalls(record, (call) => call.hook === key)
        : // A lease or a schedule that the hook has refused tries again at once.
          revised(withHooks(record, { skips: { ...skips, [key]: addSeconds(at, DAY) } }), {
            automation: { setback: undefined },
          });
    const which = open.length > 0 ? [...new Set(open.map(({ point }) => point))].join(', ') : 'its next call';
    return withEvent(skipped, {
      type: 'hook.skipped',
      at,
      message: `${rights.name} skipped the hook ${hook} (${which}).`,
      actor: rights.name,
      trigger: 'api',
      reason,
    });
  });
}
