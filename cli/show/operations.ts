import { timeTaken, whyTwoApprovers } from '../../client/wording.ts';
import type { Operation, ReceiptLine, Trigger } from '../../model/api.ts';
import { type Colors, plain } from '../terminal.ts';
import { facts, type Listing, moment, paragraphs, reasonText, table, tinted, withMoments } from './format.ts';
import { explained } from './problems.ts';

const origins: Record<Trigger, string> = {
  api: '',
  console: ', from the Step Functions console',
  schedule: ', for a schedule',
  lease: ', for a lease',
  'snapshot-expiry': ', because a snapshot expired',
  hook: ', for a hook',
};

export function operationList(operations: Operation[]): Listing {
  const rows = operations.map((operation) => {
    const { id, deployment, action, status, actor, createdAt, error, warnings } = operation;
    const codes = [...new Set(warnings.map(({ code }) => code))].join(', ');
    return [
      id,
      deployment,
      action,
      status,
      actor,
      moment(createdAt),
      timeTaken(operation),
      error?.code,
      codes,
    ];
  });
  return {
    headings: [
      'operation',
      'deployment',
      'action',
      'status',
      'actor',
      'requested',
      'took',
      'error',
      'warning',
    ],
    rows,
    none: 'There are no operations.',
  };
}

/** What an approver is asked. */
export function requestDetails(colors: Colors, operation: Operation): string {
  const { action, deployment, details, reason, actor, createdAt, waitingFor } = operation;
  return facts(colors, {
    Action: `${action} ${deployment}`,
    'Asks for': details,
    Requested: `${moment(createdAt)} by ${actor}`,
    Reason: reason,
    'Waiting for': waitingFor && withMoments(waitingFor),
    Approvers: whyTwoApprovers(operation),
  });
}

export function operationDetails(colors: Colors, operation: Operation): string {
  const { id, action, deployment, status, actor, trigger, error, receipt, resolution } = operation;
  const summary = facts(colors, {
    Operation: id,
    Action: `${action} ${deployment}`,
    'Asks for': operation.details,
    Status: status,
    Step: operation.step,
    'Waiting for': operation.waitingFor && withMoments(operation.waitingFor),
    Approvers: whyTwoApprovers(operation),
    Lapses: moment(operation.lapsesAt),
    'Platform says': operation.platformStatus,
    Overdue: operation.overdue && 'yes',
    'Being cancelled': operation.cancelling && 'yes',
    Requested: `${moment(operation.createdAt)} by ${actor}${origins[trigger]}`,
    Reason: reasonText(operation),
    'Retry of': operation.retryOf,
    'Retried by': operation.retriedBy,
    Took: timeTaken(operation),
    'Platform requests': operation.platformRequestIds.join(', '),
    Error: error && `${error.code}: ${explained(error)}`,
    Resolved: resolution && `as ${resolution.outcome}, by ${resolution.actor}, ${moment(resolution.at)}`,
  });
  return paragraphs(
    summary,
    warningLines(colors, operation).join('\n'),
    receipt?.length ? receiptTable(colors, receipt) : undefined,
  );
}

/** What a change prints at its end. */
export function operationResult(colors: Colors, operation: Operation): string {
  const { id, action, deployment, status, done, error, receipt } = operation;
  if (!done) {
    const approver = operation.lapsesAt ? `The request waits for ${plain(operation.waitingFor ?? '')}. ` : '';
    return `${action} ${deployment} is ${tinted(colors, status)}. ${approver}Follow it with: tenure op wait ${id}`;
  }
  const mark = error ? colors.red('✗') : colors.green('✓');
  const headline = `${mark} ${action} ${deployment} ${tinted(colors, status)} after ${timeTaken(operation) ?? ''}`;
  const explanation = error
    ? `\n  ${error.code}: ${plain(explained(error))}\n  ${colors.dim(`Operation ${id}`)}`
    : '';
  const warnings = warningLines(colors, operation).map((line) => `\n  ${line}`);
  return paragraphs(
    headline + warnings.join('') + explanation,
    receipt?.length ? receiptTable(colors, receipt) : undefined,
    action === 'recycle' && !error
      ? `Nothing is deleted until the undo window ends. To bring the deployment back, run: tenure restore ${deployment}`
      : undefined,
  );
}

function warningLines(colors: Colors, { warnings }: Operation): string[] {
  return warnings.map(
    (warning) => `${colors.yellow('warning:')} ${warning.code}: ${plain(explained(warning))}`,
  );
}

function receiptTable(colors: Colors, receipt: ReceiptLine[]): string {
  const rows = receipt.map(({ kind, name, outcome, machine, platformId, reason }) => [
    kind,
    name,
    outcome,
    machine,
    platformId,
    reason,
  ]);
  return table(colors, ['receipt', 'name', 'outcome', 'machine', 'platform id', 'reason'], rows);
}
