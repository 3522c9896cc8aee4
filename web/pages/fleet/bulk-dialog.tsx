import { useQuery } from '@tanstack/react-query';
import pLimit from 'p-limit';
import { useEffect, useState } from 'react';
import type { ActionRequest, Deployment } from '../../../client/index.ts';
import { Term } from '../../../model/duration.ts';
import { invalidInput } from '../../../model/problem.ts';
import { countOf } from '../../../model/wording.ts';
import { act } from '../../data/act.ts';
import { cache, remedyIn } from '../../data/api.ts';
import { rereadInFleet } from '../../data/fleet.ts';
import { bulkQuery } from '../../data/outcomes.ts';
import { approvalsQuery } from '../../data/queries.ts';
import { useFollowAny } from '../../shell/following.tsx';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { useDialogDraft } from '../../ui/drafts.tsx';
import { Field } from '../../ui/field.tsx';
import { Form } from '../../ui/form.tsx';
import { Note } from '../../ui/note.tsx';
import { Outcomes } from '../../ui/outcomes.tsx';
import { errorText } from '../../ui/states.tsx';
import { Prose } from '../../ui/time.tsx';
import { textIn } from '../../ui/typed.ts';
import { aboutTerm } from '../../words/doubts.ts';
import { titleOf } from '../../words/names.ts';
import { useBulkWarnings, waitingIn } from './bulk-warnings.tsx';
import { Names } from './names.tsx';

const AT_A_TIME = 4;

export interface Bulk {
  action: 'power-on' | 'power-off' | 'extend-lease';
  selected: Deployment[];
}

interface Props {
  bulk: Bulk;
  onAccepted: () => void;
  close: () => void;
}

export function BulkDialog({ bulk: { action, selected }, onAccepted, close }: Props) {
  const { values, bind } = useDialogDraft(`bulk ${action}`, { by: '7d' });
  const [limit] = useState(() => pLimit(AT_A_TIME));
  const [bulkId] = useState(() => crypto.randomUUID());
  /** The id of each deployment's operation. */
  const [accepted, setAccepted] = useState<Record<string, string>>({});
  const [refused, setRefused] = useState<{ name: string; error: unknown }[]>([]);
  // Closing the dialog stops what has not been asked for yet.
  useEffect(() => () => limit.clearQueue(), [limit]);

  const able = selected.filter(({ actions }) => actions.includes(action));
  // Sending again is for those that were refused: the rest would be extended twice.
  const left = able.filter(({ id }) => !(id in accepted));
  const { areKnown, warnings } = useBulkWarnings(action, left);
  const title = `${titleOf(action)}: ${countOf(able.length, 'deployment')}`;
  const operationIds = Object.values(accepted);
  const follow = useFollowAny();
  const outcomes = useQuery({ ...bulkQuery(bulkId, operationIds), enabled: operationIds.length > 0 });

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
    const waiting = await cache.query(approvalsQuery);
    const sent = { ...accepted };
    await limit.map(left, async (deployment) => {
      const { id, name } = deployment;
      try {
        const operation = waitingIn(waiting, action, deployment) ?? (await act(deployment, request));
        sent[id] = operation.id;
        setAccepted({ ...sent });
        onAccepted();
        follow({ kind: 'bulk', id: bulkId, title, operationIds: Object.values(sent) });
      } catch (error) {
        setRefused((others) => [...others, { name, error }]);
      }
      // If this fails, the row is old until the whole fleet is next read.
      await rereadInFleet(name).catch(() => undefined);
    });
  }

  const progress = <Outcomes of={outcomes.data ?? []} total={operationIds.length} leave={close} />;
  return (
    <Dialog title={title} close={close}>
      {left.length === 0 ? (
        <>
          {progress}
          <p className="muted">You can close this. The corner of the page goes on following them.</p>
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
          isReady={areKnown}
          cancelText={operationIds.length > 0 ? 'Close' : 'Cancel'}
        >
          <div className="muted">
            <Names of={left} />
          </div>
          {able.length < selected.length && (
            <div className="muted">
              Left out, since this is not possible now or not needed:{' '}
              <Names of={selected.filter(({ actions }) => !actions.includes(action))} />
            </div>
          )}
          {warnings}
          {action === 'extend-lease' && (
            <Field
              label="Extend by"
              hint="Such as 12h, 7d or 2w."
              doubt={aboutTerm}
              isRequired
              {...bind('by')}
            />
          )}
          <Field label="Reason (optional)" {...bind('reason')} />
          {operationIds.length > 0 && progress}
          {refused.length > 0 && (
            <Note tone="danger" title={`${refused.length} refused or unanswered`} isAlert>
              {refused.map(({ name, error }) => (
                <p key={name}>
                  <strong>{name}:</strong> <Prose text={errorText(error)} remedy={remedyIn(error)} />
                </p>
              ))}
            </Note>
          )}
        </Form>
      )}
    </Dialog>
  );
}
