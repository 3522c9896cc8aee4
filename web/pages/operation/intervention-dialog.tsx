import { useLocation } from 'wouter';
import type { Operation, Plan } from '../../../client/index.ts';
import { losesData } from '../../../client/plans.ts';
import { pages } from '../../../model/web-console.ts';
import { Fates, isOnlyFates } from '../../actions/fates.tsx';
import { useAgreedPlan } from '../../data/agreed-plan.ts';
import { readAgain } from '../../data/api.ts';
import { useFollow } from '../../shell/following.tsx';
import { Confirmation, isConfirmation, isConfirmed } from '../../ui/confirmation.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { useDialogDraft } from '../../ui/drafts.tsx';
import { Field, type FieldSpec } from '../../ui/field.tsx';
import { Form, type Values } from '../../ui/form.tsx';
import { Facts } from '../../ui/layout.tsx';
import { ApprovalNote, PlanList } from '../../ui/plan.tsx';
import { Loaded } from '../../ui/states.tsx';
import { isKeptDisk, subjectOf, titleOf } from '../../words/names.ts';
import { TwoApprovers } from './remarks.tsx';

export interface Question {
  verb: string;
  explanation: string;
  fields?: FieldSpec[];
  /** What it would let go ahead, which is shown first. */
  plan?: (id: string) => Promise<Plan>;
  /** It does the operation's work again, so one that deletes is confirmed by name again. */
  repeats?: boolean;
  /** Said in the corner of the page, which goes on to show how the operation ends. */
  confirmation?: string;
  /** It sets nothing going, so there is nothing to follow. */
  isFinal?: boolean;
  /** There is no `planId` if the plan could not be made. */
  send: (id: string, typed: Values, planId?: string) => Promise<Operation>;
}

export function InterventionDialog({
  operation,
  question: { verb, explanation, fields = [], plan: read, repeats, confirmation, isFinal, send },
  close,
}: {
  operation: Operation;
  question: Question;
  close: () => void;
}) {
  const { id, action, deployment, details, destructive } = operation;
  const { plan, isShown, sendBound } = useAgreedPlan([verb, id], read && (() => read(id)));
  const { values, bind } = useDialogDraft(`${verb} ${id}`, {}, isConfirmation);
  const [follow, [, navigate]] = [useFollow(), useLocation()];
  const keptDiskName = isKeptDisk(deployment) ? plan.data?.changes[0]?.target : undefined;
  // What is done to a snapshot is not confirmed by name the first time either.
  const isOnSnapshot = plan.data?.changes.some(({ snapshotId }) => snapshotId);
  const confirmedBy = repeats && destructive && !isOnSnapshot ? (keptDiskName ?? deployment) : undefined;
  // A platform that is down need not hold up what deletes nothing.
  const canDoWithoutPlan = plan.isError && !destructive;

  async function submit() {
    const answer = await sendBound((planId) => send(id, values, planId));
    if (isFinal) readAgain();
    else follow(answer, confirmation);
    close();
    if (answer.id !== id) navigate(pages.operation(answer.id));
  }
  return (
    <Dialog title={`${verb}: ${titleOf(action).toLowerCase()}, ${subjectOf(deployment)}`} close={close}>
      <Form
        submit={submit}
        submitText={verb}
        cancel={close}
        cancelText="Back"
        isDangerous={plan.data && losesData(plan.data)}
        isReady={(isShown || canDoWithoutPlan) && isConfirmed(confirmedBy, values)}
      >
        <p className="muted">{explanation}</p>
        {details && <Facts of={{ 'Asks for': details }} />}
        {read && (
          <Loaded query={plan}>
            {(shown) =>
              destructive && isOnlyFates(shown) ? (
                <Fates plan={shown} />
              ) : (
                shown.changes.length > 0 && <PlanList plan={shown} />
              )
            }
          </Loaded>
        )}
        {plan.data?.needsApproval && <ApprovalNote team={operation.team} why={plan.data.whyApproval} />}
        {read && <TwoApprovers operation={operation} />}
        <Confirmation name={confirmedBy} bind={bind} />
        {fields.map((field) => (
          <Field key={field.path} {...field} {...bind(field.path)} />
        ))}
      </Form>
    </Dialog>
  );
}
