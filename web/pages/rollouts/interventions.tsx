import { useState } from 'react';
import type { RolloutSummary } from '../../../client/index.ts';
import { countOf } from '../../../model/wording.ts';
import { api } from '../../data/api.ts';
import { Button } from '../../ui/button.tsx';
import { type Question, QuestionDialog } from '../../ui/question.tsx';
import { textIn } from '../../ui/typed.ts';

const fields = [{ path: 'reason', label: 'Reason (optional)' }];

function questionsAbout({ id, done, counts: { total, succeeded, failed } }: RolloutSummary): Question[] {
  const rest = total - succeeded - failed;
  const resuming = (verb: string, explanation: string, retryFailed?: true): Question => ({
    verb,
    explanation: `${explanation} From here on it acts as you.`,
    fields,
    send: ({ reason }) => api.resumeRollout(id, { retryFailed, reason: textIn(reason) }),
  });
  const cancelling: Question = {
    verb: 'Cancel the rollout',
    explanation: 'Nothing more begins. Operations that have begun run to their end.',
    fields,
    send: ({ reason }) => api.cancelRollout(id, { reason: textIn(reason) }),
  };
  if (!done) return [cancelling];
  return [
    rest > 0 &&
      resuming(
        'Resume',
        `The rollout goes on with ${countOf(rest, 'deployment')}, and passes over any that failed.`,
      ),
    failed > 0 &&
      resuming(
        'Retry and resume',
        `The rollout tries again on ${countOf(failed, 'deployment')}, from the step that failed, and goes on with any others.`,
        true,
      ),
  ].filter((question) => question !== false);
}

export function RolloutInterventions({ rollout }: { rollout: RolloutSummary }) {
  const [asked, ask] = useState<Question>();
  return (
    <>
      {rollout.mayIntervene &&
        questionsAbout(rollout).map((question) => (
          <Button key={question.verb} onClick={() => ask(question)}>
            {question.verb}
          </Button>
        ))}
      {asked && <QuestionDialog question={asked} close={() => ask(undefined)} />}
    </>
  );
}
