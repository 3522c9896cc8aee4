// An approver's yes or no.
import type { Command } from 'commander';
import { ApiError } from '../../client/index.ts';
import type { Operation, Plan } from '../../model/api.ts';
import { type ConfirmOptions, unlessPlanChanged } from '../confirming.ts';
import { requireYes } from '../consent.ts';
import { openSession, present, type Session } from '../session.ts';
import { paragraphs } from '../show/format.ts';
import { requestDetails } from '../show/operations.ts';
import { planWithId } from '../show/plans.ts';
import { errorText } from '../show/problems.ts';
import { plain, type Terminal } from '../terminal.ts';

type Options = ConfirmOptions & { reason?: string };

export function addApprovalCommands(op: Command, terminal: Terminal): void {
  const ruling = (verb: string, description: string) =>
    op
      .command(verb)
      .description(description)
      .argument('<id>', 'the operation')
      .option('--reason <text>', 'the reason, which goes in the audit trail');

  ruling('approve', 'see the plan of someone else’s request, and let it go ahead (approvers)')
    .option('--dry-run', 'only show the request and its present plan')
    .option('--plan-id <id>', 'approve the plan that --dry-run showed, without being asked')
    .option('-y, --yes', 'do not ask, and approve the plan as it was at the request')
    .action(async (id: string, options: Options, command: Command) => {
      const session = await openSession(terminal, command);
      await (options.dryRun ? preview(session, id) : approve(session, id, options));
    });

  ruling('reject', 'reject a request that waits for approval (approvers)').action(
    async (id: string, { reason }: Options, command: Command) => {
      const session = await openSession(terminal, command);
      present(session, await session.client.reject(id, { reason }), (ended) => verdict('Rejected', ended));
    },
  );
}

async function preview(session: Session, id: string): Promise<void> {
  const { client, terminal } = session;
  const [operation, plan] = [await client.operation(id), await client.planApproval(id)];
  present(session, plan, () => requestAndPlan(terminal, operation, plan));
}

async function approve(session: Session, id: string, options: Options): Promise<void> {
  const { client } = session;
  const planId = options.planId ?? (await review(session, id, options));
  const approved = await unlessPlanChanged(session, client.approve(id, { reason: options.reason, planId }), {
    read: () => client.planApproval(id),
    advice: (plan) => `To approve this plan, run: tenure op approve ${id} --plan-id ${plan.planId}`,
  });
  present(session, approved, ({ lapsesAt, waitingFor }) =>
    [verdict('Approved', approved), lapsesAt && `The request still waits for ${waitingFor ?? ''}.`]
      .filter(Boolean)
      .join(' '),
  );
}

/**
 * Answers with the id of the plan that a person has read and agreed to. Where nobody is asked there is none, since
 * the present plan's id would approve whatever has been added since the request.
 */
async function review({ client, terminal }: Session, id: string, { yes }: Options) {
  const operation = await client.operation(id);
  const plan = await client.planApproval(id).catch((error: unknown) => {
    if (!(error instanceof ApiError) || error.problem.status < 500) throw error;
    terminal.say(`The request’s present plan cannot be made. ${plain(errorText(error))}`);
    return undefined;
  });
  terminal.say(`${requestAndPlan(terminal, operation, plan)}\n`);
  if (yes || !terminal.ask) return undefined;
  await requireYes(terminal, 'Approve this?');
  return plan?.planId;
}

function requestAndPlan({ colors }: Terminal, operation: Operation, plan: Plan | undefined): string {
  return paragraphs(requestDetails(colors, operation), plan && planWithId(colors, plan));
}

function verdict(word: string, { action, deployment, actor }: Operation): string {
  return plain(`${word}: ${action} ${deployment}, which ${actor} asked for.`);
}
