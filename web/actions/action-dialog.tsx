import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { useLocation } from 'wouter';
import type { ActionRequest } from '../../client/index.ts';
import { losesData } from '../../client/plans.ts';
import { pages } from '../../model/web-console.ts';
import { act } from '../data/act.ts';
import { useAgreedPlan } from '../data/agreed-plan.ts';
import { api, refusalIn } from '../data/api.ts';
import { catalogQuery, keptDisksQuery, offersQuery, specQuery, teamQuery } from '../data/queries.ts';
import { useFollow } from '../shell/following.tsx';
import { Confirmation, isConfirmed } from '../ui/confirmation.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { RestoredNote, useDialogDraft } from '../ui/drafts.tsx';
import { Field, type FieldSpec } from '../ui/field.tsx';
import { Form } from '../ui/form.tsx';
import { ApprovalNote, PlanList } from '../ui/plan.tsx';
import { ErrorNote, Loaded, Loading } from '../ui/states.tsx';
import { textIn } from '../ui/typed.ts';
import { titleOf } from '../words/names.ts';
import { Fates } from './fates.tsx';
import type { Intent, Target } from './intent.ts';
import { type Askable, intentsFor } from './intents.ts';

export type Asking = Target & { action: Askable };

interface Props {
  asking: Asking;
  close: () => void;
}

export function ActionDialog({ asking, close }: Props) {
  const { action, deployment, machine, disk, stranger } = asking;
  const keptDisks = useQuery({ ...keptDisksQuery, enabled: action === 'attach-disk' });
  const offers = useQuery({
    ...offersQuery(deployment.name, machine?.platformId),
    enabled: action === 'run',
  });
  const catalog = useQuery({
    ...catalogQuery(deployment.endpoint, deployment.placement),
    enabled: action === 'add-machines' || action === 'resize' || action === 'update-inputs',
  });
  const spec = useQuery({ ...specQuery(deployment.name), enabled: action === 'update-inputs' });
  const needed = [keptDisks, offers, catalog, spec].filter(({ isEnabled }) => isEnabled);
  const failed = needed.find(({ error }) => error);
  const intent = intentsFor(asking, {
    keptDisks: keptDisks.data,
    offers: offers.data,
    catalog: catalog.data,
    spec: spec.data,
  })[action];

  return (
    <Dialog
      title={`${intent.title ?? titleOf(action)}: ${(stranger ?? disk ?? machine ?? deployment).name}`}
      close={close}
    >
      {failed && <ErrorNote error={failed.error} retry={() => void failed.refetch()} />}
      {needed.some(({ isFetchedAfterMount, isFetching }) => isFetching && !isFetchedAfterMount) ? (
        <Loading />
      ) : (
        <ActionForm asking={asking} intent={intent} close={close} />
      )}
    </Dialog>
  );
}

function useActionDraft({ action, deployment, machine, disk }: Asking, { fields = [], more }: Intent) {
  return useDialogDraft(
    [deployment.id, action, machine?.platformId, disk?.platformId].join(' '),
    { ...more?.initial, ...Object.fromEntries(fields.map(({ path, initial }) => [path, initial])) },
    // A consent has to be given anew, and nothing tells which of an action's inputs are secret.
    (key) =>
      key === 'confirmation' ||
      (key.startsWith('inputs') && !more?.initial) ||
      fields.some((field) => field.path === key && isTick(field)),
  );
}

const isTick = ({ kind }: FieldSpec) => kind === 'checkbox';

function ActionForm({ asking, intent, close }: Props & { intent: Intent }) {
  const { action, deployment } = asking;
  const { explanation, fields = [], more, confirmedBy, request } = intent;
  const form = useActionDraft(asking, intent);
  const { values, bind } = form;
  const controlFor = ({ initial, ...field }: (typeof fields)[number]) => (
    <Field key={field.path} {...field} {...bind(field.path)} />
  );
  const [follow, [, navigate]] = [useFollow(), useLocation()];
  const isListed = useQuery(teamQuery(deployment.team)).data?.approvals.includes(action);
  // What is typed is not planned letter by letter, since each plan reads the platform.
  const typed = JSON.stringify({ ...values, reason: undefined, confirmation: undefined });
  const [reviewed, setReviewed] = useState<{ typed: string; request: ActionRequest }>();
  const planned = intent.shows ? request(values) : reviewed?.typed === typed ? reviewed.request : undefined;
  const needsReview = !planned && intent.mayLoseData?.(values);
  const { plan, isShown, sendBound } = useAgreedPlan(
    [deployment.id, planned],
    planned && (() => api.planAction(deployment.name, planned)),
  );

  const refusal = refusalIn(plan.error);

  async function submit() {
    if (needsReview) {
      setReviewed({ typed, request: request(values) });
      return;
    }
    const asked = { ...request(values), reason: textIn(values.reason) };
    const operation = await sendBound((planId) => act(deployment, asked, planId));
    form.discard();
    follow(operation);
    close();
    if (operation.action === 'destroy') navigate(pages.operation(operation.id));
  }

  return (
    <Form
      submit={submit}
      submitText={needsReview ? 'Review the plan' : (intent.title ?? titleOf(action))}
      cancel={close}
      foreseen={refusal}
      isDangerous={confirmedBy !== undefined || intent.isDangerous || (plan.data && losesData(plan.data))}
      isReady={isShown && isConfirmed(confirmedBy, values)}
    >
      <p className="muted">{explanation}</p>
      <RestoredNote draft={form} />
      {fields.filter((field) => !isTick(field)).map(controlFor)}
      {more?.controls(form)}
      {fields.filter(isTick).map(controlFor)}
      {planned && !refusal && (
        <Loaded query={plan}>
          {(shown) =>
            intent.shows === 'fates' ? <Fates plan={shown} of={deployment} /> : <PlanList plan={shown} />
          }
        </Loaded>
      )}
      {(plan.data?.needsApproval ?? isListed) && (
        <ApprovalNote team={deployment.team} why={plan.data?.whyApproval} />
      )}
      <Confirmation name={confirmedBy} bind={bind} />
      <Field label="Reason (optional)" {...bind('reason')} />
    </Form>
  );
}
