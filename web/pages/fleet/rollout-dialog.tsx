import { useLocation } from 'wouter';
import type { ActionRequest, Deployment } from '../../../client/index.ts';
import { pages } from '../../../model/web-console.ts';
import { countOf } from '../../../model/wording.ts';
import { api } from '../../data/api.ts';
import { once } from '../../data/idempotency.ts';
import { useFollowAny } from '../../shell/following.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { RestoredNote, useDialogDraft } from '../../ui/drafts.tsx';
import { Field } from '../../ui/field.tsx';
import { Form } from '../../ui/form.tsx';
import { textIn, momentIn } from '../../ui/typed.ts';
import { aboutTerm } from '../../words/doubts.ts';
import { rolloutTitle, titleOf } from '../../words/names.ts';
import { Names } from './names.tsx';

/** None of these loses data, so there is no plan to confirm. */
const actions = ['reboot', 'power-on', 'power-off'] as const;

export function RolloutDialog({ selected, close }: { selected: Deployment[]; close: () => void }) {
  const initial = {
    action: 'reboot',
    batchSize: '5',
    maxFailures: '0',
    'steps[0].name': 'before',
    'steps[0].expiresIn': '3d',
  };
  const draft = useDialogDraft('rollout', initial);
  const { values, bind } = draft;
  const [follow, [, navigate]] = [useFollowAny(), useLocation()];
  const action = actions.find((each) => each === values.action) ?? actions[0];
  // By a later start, their power may be different.
  const members = values.startAt ? selected : selected.filter(({ actions }) => actions.includes(action));

  async function submit() {
    const snapshot: ActionRequest = {
      action: 'snapshot',
      allMachines: true,
      name: values['steps[0].name'] ?? '',
      expiresIn: textIn(values['steps[0].expiresIn']),
    };
    const request = {
      select: { names: members.map(({ name }) => name) },
      steps: [...(values.snapshot ? [snapshot] : []), { action }],
      batchSize: Number(values.batchSize),
      pause: textIn(values.pause),
      maxFailures: Number(values.maxFailures),
      startAt: momentIn(values.startAt),
      maxDelay: textIn(values.maxDelay),
      reason: textIn(values.reason),
    };
    const rollout = await once('rollout', request, (idempotencyKey) =>
      api.startRollout(request, { idempotencyKey }),
    );
    draft.discard();
    follow({ kind: 'rollout', id: rollout.id, title: `Rollout: ${rolloutTitle(rollout).toLowerCase()}` });
    navigate(pages.rollout(rollout.id));
  }

  return (
    <Dialog title={`Roll out: ${countOf(members.length, 'deployment')}`} close={close}>
      <Form submit={submit} submitText="Start the rollout" cancel={close} isReady={members.length > 0}>
        <div className="muted">
          <Names of={members} />
        </div>
        {members.length < selected.length && (
          <p className="muted">
            Left out: {selected.length - members.length} on which this is not possible now, or not needed.
          </p>
        )}
        <RestoredNote draft={draft} />
        <Field
          label="Action"
          options={actions.map((value) => ({ value, text: titleOf(value) }))}
          {...bind('action')}
        />
        <Field label="Take a snapshot of every machine first" kind="checkbox" {...bind('snapshot')} />
        {values.snapshot && (
          <>
            <Field label="Snapshot name" isRequired {...bind('steps[0].name')} />
            <Field
              label="Delete the snapshots after"
              hint="Such as 3d. Leave it empty to keep them."
              doubt={aboutTerm}
              {...bind('steps[0].expiresIn')}
            />
          </>
        )}
        <Field label="Deployments at a time" kind="number" isRequired {...bind('batchSize')} />
        <Field label="Pause between batches (optional)" hint="Such as 10m." {...bind('pause')} />
        <Field label="Failures allowed before it halts" kind="number" isRequired {...bind('maxFailures')} />
        <Field label="Start (optional)" kind="datetime-local" {...bind('startAt')} />
        <Field
          label="Longest that a batch may take (optional)"
          hint="The rollout halts if a batch takes longer. With a start, the default is 1h."
          {...bind('maxDelay')}
        />
        <Field label="Reason (optional)" {...bind('reason')} />
      </Form>
    </Dialog>
  );
}
