import { useState } from 'react';
import type { Deployment } from '../../../client/index.ts';
import type { Ask } from '../../actions/offered.ts';
import { api } from '../../data/api.ts';
import { useMe } from '../../session/me.ts';
import { Button } from '../../ui/button.tsx';
import { Note } from '../../ui/note.tsx';
import { type Question, QuestionDialog } from '../../ui/question.tsx';
import { Prose } from '../../ui/time.tsx';
import { titleOf } from '../../words/names.ts';

function skipping({ name, id }: Deployment, hook: string): Question {
  return {
    verb: `Skip ${hook}`,
    explanation: `Tenure gives up this hook’s open calls about ${name}, or else its next one. Whatever the hook would have done is then yours to do.`,
    fields: [{ path: 'reason', label: 'Reason', isRequired: true }],
    send: ({ reason = '' }) => api.skipHook(name, { hook, reason }, { ifMatch: id }),
  };
}

/** The calls that hooks have yet to take, and the hook that has refused its last operation. */
export function Hooks({ deployment, ask }: { deployment: Deployment; ask: Ask }) {
  const { hookCalls, failure, actions } = deployment;
  const [question, setQuestion] = useState<Question>();
  const { isAdmin } = useMe();
  const skip = (hook: string) =>
    isAdmin && <Button onClick={() => setQuestion(skipping(deployment, hook))}>Skip {hook}</Button>;
  const refuser =
    failure?.remedy?.kind === 'skip-hook' && hookCalls.length === 0 ? failure.remedy.params.hook : undefined;
  return (
    <>
      {hookCalls.map(({ hook, point, failure: cause }, index) => (
        <Note
          key={index}
          tone={cause ? 'danger' : 'neutral'}
          title={`The hook ${hook} has yet to take its call ${point.replaceAll('-', ' ')}`}
          actions={
            <>
              {cause && actions.includes('run-hooks') && (
                <Button onClick={() => ask({ deployment, action: 'run-hooks' })}>
                  {titleOf('run-hooks')}
                </Button>
              )}
              {skip(hook)}
            </>
          }
        >
          {cause && <Prose text={cause} />}
        </Note>
      ))}
      {refuser && isAdmin && (
        <Note tone="neutral" title={`The hook ${refuser} stopped that operation`} actions={skip(refuser)} />
      )}
      {question && <QuestionDialog question={question} close={() => setQuestion(undefined)} />}
    </>
  );
}
