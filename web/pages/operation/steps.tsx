import { Circle, CircleCheck, CircleX, LoaderCircle } from 'lucide-react';
import type { Operation } from '../../../client/index.ts';
import { stagesOf, workflowOf } from '../../../model/workflow.ts';
import { Card } from '../../ui/layout.tsx';
import { Prose } from '../../ui/time.tsx';
import { isKeptDisk, titleOf } from '../../words/names.ts';

const looks = {
  done: { Icon: CircleCheck, tone: 'good', says: 'Done' },
  current: { Icon: LoaderCircle, tone: 'info', says: 'Under way' },
  stopped: { Icon: CircleX, tone: 'danger', says: 'Stopped here' },
  ahead: { Icon: Circle, tone: 'neutral', says: 'Not begun' },
};

/** A kept disk's deletion goes through every stage of a teardown, and has work in only these. */
const diskStages = new Map([
  ['Take inventory', 'Look at the disk'],
  ['Delete the rest', 'Delete the disk'],
  ['Confirm absence', 'Confirm absence'],
  ['Write receipt', 'Write receipt'],
]);

function titleOfStage(stage: string, { action, deployment }: Operation): string | undefined {
  if (stage === 'Act') return `${titleOf(action)}, and read back`;
  return isKeptDisk(deployment) ? diskStages.get(stage) : stage;
}

export function Steps({ operation }: { operation: Operation }) {
  const { action, status, step, done, waitingFor, platformStatus } = operation;
  const stages: readonly string[] = stagesOf[workflowOf(action)];
  const needsApproval = operation.lapsesAt !== null || (!step && status === 'rejected');
  const names = [
    needsApproval ? 'Get approval' : 'Wait its turn',
    ...stages.map((stage) => titleOfStage(stage, operation)),
  ];
  const at =
    status === 'succeeded' ? names.length : step ? stages.indexOf(step) + 1 : Number(status === 'running');
  const reached = names.slice(0, at).filter(Boolean).length;

  return (
    <Card title="Steps">
      <ol className="steps">
        {names.filter(Boolean).map((name, index) => {
          const state = index < reached ? 'done' : index > reached ? 'ahead' : done ? 'stopped' : 'current';
          const { Icon, tone, says } = looks[state];
          return (
            <li key={name} className={tone} aria-current={state === 'current' ? 'step' : undefined}>
              <Icon
                role="img"
                aria-hidden={false}
                aria-label={says}
                className={state === 'current' ? 'spinning' : undefined}
              />
              <div>
                {name}
                {state === 'current' && waitingFor && (
                  <p className="muted">
                    Waiting for <Prose text={waitingFor} />
                  </p>
                )}
                {state === 'current' && platformStatus && (
                  <p className="muted">The platform says: {platformStatus}</p>
                )}
              </div>
            </li>
          );
        })}
      </ol>
    </Card>
  );
}
