// For a pipeline whose deployments should live for as long as it keeps applying them.
import type { ActionRequest } from '../model/actions.ts';
import type { SpecFile } from './planning.ts';
import { findDeployment, type Session } from './session.ts';
import { moment } from './show/format.ts';
import { planTable } from './show/plans.ts';
import { awaitEnd, report, type WaitOptions } from './waiting.ts';

/** It comes before the plan, because an extension starts what an expiry has stopped, and the plan depends on that. */
export async function renewLeases(
  session: Session,
  sources: SpecFile[],
  options: WaitOptions & { reason?: string },
): Promise<void> {
  const { client, terminal } = session;
  const lacking = sources.find(({ value }) => !value.lease);
  if (lacking)
    throw lacking.blame([{ path: 'lease', message: '--renew-lease needs a term here, such as 2d.' }]);

  for (const { name, lease } of sources.map(({ value }) => value)) {
    const deployment = await findDeployment(session, name);
    // What is new gets its lease when it is made, and an administrator may have taken a lease away.
    if (!deployment?.actions.includes('extend-lease') || !deployment.lease.expiresAt) continue;
    const request: ActionRequest = { action: 'extend-lease', term: lease?.term, reason: options.reason };
    if (options.dryRun) {
      terminal.say(`${planTable(terminal.colors, await client.planAction(name, request))}\n`);
      continue;
    }
    const ending = await awaitEnd(
      session,
      await client.act(name, request, { ifMatch: deployment.id }),
      options,
    );
    const { error, done, lapsesAt } = ending.operation;
    if (error ?? (ending.waited && !done)) await report(session, ending);
    const ends = moment((await client.deployment(name)).lease.expiresAt) ?? 'never';
    terminal.say(
      lapsesAt
        ? `Renewing the lease of ${name} waits for an approver.`
        : `The lease of ${name} now ends ${ends}.`,
    );
  }
}
