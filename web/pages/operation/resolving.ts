// Saying how a request ended, where Tenure could not learn it.
import type { Deployment, Operation } from '../../../client/index.ts';
import { api } from '../../data/api.ts';
import type { FieldSpec } from '../../ui/field.tsx';
import { textIn } from '../../ui/typed.ts';
import type { Question } from './intervention-dialog.tsx';

const choose = { value: '', text: 'Choose…' };

/** An operation that left none of its own has failed on an earlier one's. */
function callsInDoubt({ id, deploymentId }: Operation, deployment?: Deployment) {
  const all = deployment?.id === deploymentId ? deployment.unresolved : [];
  const own = all.filter(({ operationId }) => operationId === id);
  return own.length > 0 ? own : all;
}

export function resolving(operation: Operation, deployment?: Deployment): Question {
  const calls = callsInDoubt(operation, deployment).map(({ call, summary }) => ({
    value: call,
    text: summary,
  }));
  const only = calls.length === 1 ? calls[0] : undefined;
  const which: FieldSpec = { path: 'call', label: 'Request', isRequired: true, options: [choose, ...calls] };
  return {
    verb: 'Resolve',
    isFinal: true,
    explanation: `Look on the platform for ${only ? `“${only.text}”` : 'the request'} first. Saying wrongly that nothing was made lets a retry make it twice.`,
    fields: [
      ...(calls.length > 1 ? [which] : []),
      {
        path: 'outcome',
        label: 'What happened',
        isRequired: true,
        options: [
          choose,
          { value: 'made', text: 'It was made' },
          { value: 'not-made', text: 'It was not made' },
        ],
      },
      { path: 'platformId', label: 'Platform id of what was made' },
      { path: 'reason', label: 'Reason (optional)' },
    ],
    send: (id, typed) =>
      api.resolve(id, {
        outcome: typed.outcome === 'made' ? 'made' : 'not-made',
        platformId: textIn(typed.platformId),
        call: typed.call ?? only?.value,
        reason: textIn(typed.reason),
      }),
  };
}
