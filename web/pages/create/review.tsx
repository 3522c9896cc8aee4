import type { DeploymentSpec, Plan } from '../../../client/index.ts';
import { DEFAULT_TEAM } from '../../../model/teams.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { Form } from '../../ui/form.tsx';
import { Facts } from '../../ui/layout.tsx';
import { ApprovalNote, PlanList } from '../../ui/plan.tsx';
import { sizeText } from '../../../client/wording.ts';

export interface Proposal {
  spec: DeploymentSpec;
  inputs: Record<string, string | undefined>;
  plan: Plan;
}

export function Review({
  proposal: { spec, inputs, plan },
  provision,
  close,
}: {
  proposal: Proposal;
  provision: (spec: DeploymentSpec) => Promise<void>;
  close: () => void;
}) {
  const besidesInputs = plan.changes.filter(({ field }) => !field.startsWith('inputs.'));
  const hasLease = plan.changes.some(({ field }) => field === 'lease');
  return (
    <Dialog title={`The plan for ${spec.name}`} close={close}>
      <Form
        submit={() => provision(spec)}
        submitText="Provision"
        cancel={close}
        cancelText="Back to the form"
      >
        <Facts
          of={{
            Endpoint: spec.endpoint,
            Team: spec.team,
            Size: plan.size && sizeText(plan.size),
            Lease: !hasLease && 'None',
          }}
        />
        <PlanList plan={{ ...plan, changes: besidesInputs }} />
        {Object.values(inputs).some(Boolean) && <Facts of={inputs} />}
        {plan.needsApproval && <ApprovalNote team={spec.team ?? DEFAULT_TEAM} why={plan.whyApproval} />}
      </Form>
    </Dialog>
  );
}
