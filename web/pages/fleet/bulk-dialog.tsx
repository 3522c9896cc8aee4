import pLimit from 'p-limit';
import { useEffect, useState } from 'react';
import type { ActionRequest, Deployment } from '../../../client/index.ts';
import { Term } from '../../../model/duration.ts';
import { invalidInput, messageOf } from '../../../model/problem.ts';
import { countOf } from '../../../model/wording.ts';
import { act } from '../../data/act.ts';
import { remedyIn } from '../../data/api.ts';
import { rereadInFleet } from '../../data/fleet.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Field } from '../../ui/field.tsx';
import { Form, useValues } from '../../ui/form.tsx';
import { Note } from '../../ui/note.tsx';
import { Prose } from '../../ui/time.tsx';
import { textIn } from '../../ui/typed.ts';
import { titleOf } from '../../words/names.ts';

const AT_A_TIME = 4;

export interface Bulk {
  action: 'power-on' | 'power-off' | 'extend-lease';
  selected: Deployment[];
}

export function BulkDialog({ bulk: { action, selected }, close }: { bulk: Bulk; close: () => void }) {
  const { values, bind } = useValues({ by: '7d' });
  const [limit] = useState(() => pLimit(AT_A_TIME));
  const [accepted, setAccepted] = useState<string[]>([]);
  const [refused, setRefused] = useState<{ name: string; error: unknown }[]>([]);
  // Closing the dialog stops what has not been asked for yet.
  useEffect(() => () => limit.clearQueue(), [limit]);

  const able = selected.filter(({ actions }) => actions.includes(action));
  // Sending again is for those that were refused: the rest would be extended twice.
  const left = able.filter(({ id }) => !accepted.includes(id));

  function requestIn(): ActionRequest {
    const reason = textIn(values.reason);
    if (action !== 'extend-lease') return { action, reason };
    const { data: by, error } = Term.safeParse(values.by);
    if (error) throw invalidInput({ path: 'by', message: error.issues[0]?.message ?? '' });
    return { action, by, reason };
  }

  async function submit() {
    const request = requestIn();
    setRefused([]);
    await limit.map(left, async (deployment) => {
      const { id, name } = deployment;
      try {
        await act(deployment, request);
        setAccepted((others) => [...others, id]);
      } catch (error) {
        setRefused((others) => [...others, { name, error }]);
      }
      // If this fails, the row is old until the whole fleet is next read.
      await rereadInFleet(name).catch(() => undefined);
    });
  }

  const progress = (
    <Note tone="good" title={`${accepted.length} of ${able.length} accepted`} isAlert={left.length === 0} />
  );
  return (
    <Dialog title={`${titleOf(action)}: ${countOf(able.length, 'deployment')}`} close={close}>
      {left.length === 0 ? (
        <>
          {progress}
          <div className="buttons trailing">
            <Button look="primary" onClick={close} autoFocus>
              Done
            </Button>
          </div>
        </>
      ) : (
        <Form
          submit={submit}
          submitText={titleOf(action)}
          cancel={close}
          canStop
          cancelText={accepted.length > 0 ? 'Close' : 'Cancel'}
        >
          <p className="muted clamped">{left.map(({ name }) => name).join(', ')}</p>
          {able.length < selected.length && (
            <p className="muted">
              Left out: {selected.length - able.length} on which this is not possible now, or not needed.
            </p>
          )}
          {action === 'extend-lease' && (
            <Field label="Extend by" hint="Such as 12h, 7d or 2w." isRequired {...bind('by')} />
          )}
          <Field label="Reason (optional)" {...bind('reason')} />
          {accepted.length > 0 && progress}
          {refused.length > 0 && (
            <Note tone="danger" title={`${refused.length} refused or unanswered`} isAlert>
              {refused.map(({ name, error }) => (
                <p key={name}>
                  <strong>{name}:</strong> <Prose text={messageOf(error)} remedy={remedyIn(error)} />
                </p>
              ))}
            </Note>
          )}
        </Form>
      )}
    </Dialog>
  );
}
