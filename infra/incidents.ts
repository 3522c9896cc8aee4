// The events on the bus that need a person. Each has an alarm, and an entry in docs/runbook.md.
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
};
