// The events on the bus that need a person. Each has an alarm, and an entry in docs/reference/runbook.md.
import type { EventPattern } from 'aws-cdk-lib/aws-events';
import type { ProblemCode } from '../model/problem.ts';

interface Incident {
  description: string;
  detail: EventPattern['detail'];
}

const codes = (...names: ProblemCode[]) => names;

export const incidents: Record<string, Incident> = {
  'failed-teardown': {
    description: 'A destroy failed, so machines or disks may be left on a platform.',
    detail: { type: ['operation.failed'], action: ['destroy'] },
  },
  'unknown-outcome': {
    description: 'A request may or may not have reached a platform, and only a person can tell.',
    detail: { type: ['operation.failed'], code: codes('outcome-unknown') },
  },
  'failed-hook': {
    description: 'A hook has not taken what it is owed, so an address or a record may be left elsewhere.',
    detail: { type: ['hook.failed'] },
  },
  'overdue-operation': {
    description: 'A platform has been working on one request for over 30 minutes.',
    detail: { type: ['operation.overdue'] },
  },
  'endpoint-refusing': {
    description: 'An endpoint refuses our login, or cannot be reached or read.',
    detail: {
      $or: [
        { type: ['deployment.stale'] },
        { code: codes('login-refused', 'endpoint-misconfigured', 'endpoint-unavailable') },
      ],
    },
  },
  'failing-automation': {
    description: 'A schedule’s or a lease’s start, stop or destroy has failed three times in a row.',
    detail: { type: ['schedule.failed', 'lease.failed'], failures: [{ numeric: ['>=', 3] }] },
  },
  'failing-renewal': {
    description:
      'A platform’s own lease cannot be renewed, and the platform will stop or delete the machines.',
    // The first is sent once, when renewals begin to fail, and the second at each try after that.
    detail: {
      action: ['renew-lease'],
      $or: [
        { type: ['lease.failed'] },
        { type: ['operation.failed'], code: [{ 'anything-but': codes('not-on-offer', 'superseded') }] },
      ],
    },
  },
};
