import type { ProblemCode } from '../../client/index.ts';

const askAdministrator =
  'Nothing on your side is wrong. Ask an administrator to run tenure doctor, and then retry.';

const advice: Partial<Record<ProblemCode, string>> = {
  'platform-refused': 'Deal with what the platform objects to and retry, or ask for something else.',
  'platform-failed':
    'Unless the message says otherwise, retry: it carries on from where this stopped. If it fails again, give the platform’s request ids to whoever runs it.',
  'no-effect':
    'The platform reported success, and the result is not there. Look at the machine on the platform, and then retry.',
  'outcome-unknown':
    'Tenure could not learn whether the platform did this, and will not risk doing it twice. An administrator has to look on the platform, and resolve it here.',
  'left-behind': 'The receipt names what is left. Free it on the platform, and retry to delete the rest.',
  'endpoint-unavailable': 'The platform is not answering. Retry once it is back.',
  'endpoint-misconfigured': askAdministrator,
  'login-refused': askAdministrator,
  'quota-exceeded': 'Destroy or shrink something of the team’s, or ask an administrator for a larger quota.',
  'approval-rejected': 'Talk to the approver before you ask again.',
  'approval-lapsed': 'Nobody answered in time. Retry to ask again.',
  'prerequisite-failed': 'Get the operation that this one waited for to succeed, and then retry.',
  cancelled: 'What it had already done is not undone. Retry to carry on.',
  superseded: 'Something newer has taken its place, so there is nothing to do.',
  missing: 'It was deleted outside Tenure. Destroying the deployment closes its record.',
  protected: 'Turn protection off in the deployment’s settings, if it really is to go.',
  'timed-out': 'Look at how it stands on the platform. Retry to wait again.',
  'plan-changed':
    'It stopped before it lost anything that you were not shown. Retry to see the plan as it is now.',
  stalled: 'Retry. If it stalls again, give this operation’s id to an administrator.',
  internal: 'Retry. If it fails again, give this operation’s id to an administrator.',
};

export function adviceOn(code: ProblemCode): string {
  return advice[code] ?? 'Look at the deployment as it is now, and ask again for what you need.';
}
