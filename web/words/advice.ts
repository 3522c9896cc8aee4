// Each of the API's problems, for people. Leaving a code out is a compile error.
import type { Problem, ProblemCode } from '../../client/index.ts';
import { placeText } from './places.ts';

const askAdministrator =
  'Nothing on your side is wrong. Ask an administrator to check the endpoint, and then retry.';

const lookAgain = 'Look at the deployment as it is now, and ask again for what you need.';

const advice: Record<ProblemCode, string> = {
  'invalid-input': 'Correct what it names, and ask again.',
  unauthenticated: 'Sign in again.',
  forbidden: 'Ask someone who may do this, or ask an administrator for the right.',
  'not-found': 'Check the name. It may have been deleted, or belong to another team.',
  'method-not-allowed': 'This page and the service are of different versions. Reload the page.',
  'name-taken': 'Choose another name.',
  'already-managed': 'Work on the deployment that has it already.',
  'wrong-state': lookAgain,
  'not-on-offer': 'The platform does not offer this now. See what the deployment’s menus offer.',
  'needs-consent': 'Ask again, and allow what it names.',
  'disk-taken': 'Choose another of the kept disks.',
  'machine-parked': 'Look at the machine on the platform, and then retry.',
  frozen: 'Ask again once the freeze has ended.',
  'hook-refused': 'Deal with what the hook objects to, and then retry.',
  'hook-failed': 'Retry. If it fails again, tell whoever runs the hook.',
  'queue-full': 'Wait for some of the deployment’s operations to end, and ask again.',
  resolved: 'An administrator has said how it ended. Retry to carry on.',
  'precondition-failed':
    'Another deployment has this name now, and nothing was done to it. Close this, and look again.',
  'too-large': 'Ask for less at once.',
  unsupported: 'This cannot be done on its platform. Ask for something else.',
  'lease-limit': 'Ask for a shorter lease, or ask an administrator for a longer one.',
  'idempotency-key-reused':
    'This was taken for a repeat of an earlier request. Reload the page, and ask again.',
  'newer-format': 'A newer version of Tenure has stored this. Ask an administrator to upgrade.',
  'provider-unavailable': 'The identity provider is not answering. Try again in a moment.',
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
    'The operation stopped before it lost anything that you were not shown. Retry to see the plan as it is now.',
  stalled: 'Retry. If it stalls again, give this operation’s id to an administrator.',
  internal: 'Retry. If it fails again, give this operation’s id to an administrator.',
};

/** Where the API's own title is not plain. */
const titles: Partial<Record<ProblemCode, string>> = {
  'invalid-input': 'That cannot be accepted',
  unauthenticated: 'Your sign-in has ended',
  forbidden: 'Not allowed',
  'method-not-allowed': 'This page is out of date',
  'wrong-state': 'Not possible now',
  'needs-consent': 'This needs your consent',
  'precondition-failed': 'Something has changed meanwhile',
  'idempotency-key-reused': 'That was not done',
  'prerequisite-failed': 'What it waited for failed',
  internal: 'Something went wrong in Tenure',
};

/** Their details are about HTTP, and tell a person nothing. */
const aboutTheProtocol: ProblemCode[] = [
  'method-not-allowed',
  'precondition-failed',
  'idempotency-key-reused',
];

/** A newer service may have more codes. */
export const adviceOn = (code: ProblemCode) => (Object.hasOwn(advice, code) ? advice[code] : lookAgain);

export const problemTitle = ({ code, title }: Problem) => titles[code] ?? title;

export function problemText({ code, detail, errors = [] }: Problem): string {
  if (aboutTheProtocol.includes(code)) return advice[code];
  const lines = errors.map(({ path, message }) => (path ? `${placeText(path)}: ${message}` : message));
  return lines.join('\n') || detail;
}
