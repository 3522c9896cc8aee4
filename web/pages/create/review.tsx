import { useLocation } from 'wouter';
import type { DeploymentSpec, Plan } from '../../../client/index.ts';
import { DEFAULT_TEAM } from '../../../model/teams.ts';
import { pages } from '../../../model/web-console.ts';
import { api } from '../../data/api.ts';
import { once } from '../../data/idempotency.ts';
import { useFollow } from '../../shell/following.tsx';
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
  close,
}: {
  proposal: Proposal;
  close: () => void;
}) {
  const besidesInputs = plan.changes.filter(({ field }) => !field.startsWith('inputs.'));
  const hasLease = plan.changes.some(({ field }) => field === 'lease');
  const [follow, [, navigate]] = [useFollow(), useLocation()];
  async function submit() {
    const operation = await once(spec.name, spec, (idempotencyKey) =>
      api.provision(spec, { idempotencyKey }),
    );
    follow(operation);
    navigate(pages.operation(operation.id));
  }
  return (
    <Dialog title={`The plan for ${spec.name}`} close={close}>
      <Form submit={submit} submitText="Provision" cancel={close} cancelText="Back to the form">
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
