import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import * as z from 'zod';
import type { DeploymentSpec, InputSummary, OfferingView, Plan } from '../../../client/index.ts';
import { sizeText, valueText } from '../../../client/wording.ts';
import { type OfferingInput, rangeOf } from '../../../model/offering.ts';
import { pages } from '../../../model/web-console.ts';
import { api, refusalIn } from '../../data/api.ts';
import { offeringQuery, planQuery, teamQuery } from '../../data/queries.ts';
import { InputFields } from '../../inputs/fields.tsx';
import { inputsIn, valueIn } from '../../inputs/values.ts';
import { teamsWhere, useMe } from '../../session/me.ts';
import { RestoredNote } from '../../ui/drafts.tsx';
import { Field } from '../../ui/field.tsx';
import { Form, type Values } from '../../ui/form.tsx';
import { Card, Facts, Page } from '../../ui/layout.tsx';
import { ApprovalNote } from '../../ui/plan.tsx';
import { useSettled } from '../../ui/settled.ts';
import { ErrorNote, Loaded, Loading } from '../../ui/states.tsx';
import { textIn } from '../../ui/typed.ts';
import { NotPermitted } from '../not-found.tsx';
import { useProvisionForm } from './again.tsx';
import { teamsThatHave } from './gallery.tsx';
import { Quota } from './quota.tsx';

const INPUTS = 'offering.inputs';
const Items = z.object({ type: z.string() });

export function OrderPage({ name }: { name: string }) {
  const query = useQuery(offeringQuery(name));
  const own = teamsWhere(useMe(), 'operator');
  return (
    <Page title={name} back={{ href: '/new', text: 'New deployment' }} lead={query.data?.description}>
      <Loaded query={query}>
        {(offering) => {
          const teams = teamsThatHave(offering, own);
          return teams.length > 0 ? <OrderForm offering={offering} teams={teams} /> : <NotPermitted />;
        }}
      </Loaded>
    </Page>
  );
}

function summaryOf([name, input]: [string, OfferingInput]): InputSummary {
  const { type, title, enum: choices, writeOnly: secure = false } = input;
  const range = (input.minimum ?? input.maximum) !== undefined && `Takes ${rangeOf(input)}.`;
  return {
    name,
    type,
    title,
    description: [input.description, range].filter(Boolean).join(' '),
    choices,
    secure,
    default: input.default,
    required: input.default === undefined,
    itemType: Items.safeParse(input.items).data?.type,
  };
}

function specOf({ name, inputs }: OfferingView, values: Values): DeploymentSpec {
  return {
    name: textIn(values.name) ?? '',
    team: values.team,
    offering: { name, inputs: inputsIn(INPUTS, Object.entries(inputs).map(summaryOf), values) },
  };
}

function OrderForm({ offering, teams }: { offering: OfferingView; teams: string[] }) {
  const [suggestion] = useState(() => `${offering.name.slice(0, 60)}-${crypto.randomUUID().slice(0, 4)}`);
  const { draft, provision } = useProvisionForm(pages.offering(offering.name), {
    name: suggestion,
    team: teams[0],
  });
  const { values, bind } = draft;
  const team = values.team ?? '';
  const teamView = useQuery(teamQuery(team)).data;

  const inputs = Object.entries(offering.inputs).map(summaryOf);
  const settled = useSettled(values);
  const isComplete =
    Boolean(settled.name) &&
    inputs.every(
      (input) => !input.required || valueIn(input, `${INPUTS}.${input.name}`, settled) !== undefined,
    );
  const plan = useQuery({
    ...planQuery(settled, isComplete ? async () => api.planProvision(specOf(offering, settled)) : undefined),
    retry: false,
  });
  const refusal = refusalIn(plan.error);

  return (
    <div className="columns">
      <Form
        submit={() => provision(specOf(offering, values))}
        submitText="Provision"
        isReady={settled === values && plan.isSuccess}
        foreseen={refusal}
      >
        <RestoredNote draft={draft} />
        <Card title="Your choices">
          <div className="fields">
            <Field label="Name" hint="Letters, digits, dots, _ and -." isRequired {...bind('name')} />
            {teams.length > 1 && <Field label="Team" options={teams} {...bind('team')} />}
          </div>
          <InputFields form={draft} path={INPUTS} inputs={inputs} />
        </Card>
        <Card title="What you get">
          {!isComplete && <p className="muted">Fill in what is required, to see its size and its lease.</p>}
          {plan.isLoading && <Loading />}
          {refusal && <p className="muted">Nothing can be made from these choices.</p>}
          {plan.error && !refusal && <ErrorNote error={plan.error} retry={() => void plan.refetch()} />}
          {plan.data && <Outlook plan={plan.data} team={team} />}
        </Card>
      </Form>
      {teamView && <Quota team={teamView} />}
    </div>
  );
}

function Outlook({
  plan: { size = {}, changes, needsApproval, whyApproval },
  team,
}: {
  plan: Plan;
  team: string;
}) {
  const [lease, grace, schedule] = ['lease', 'lease.grace', 'schedule'].map((name) => {
    const line = changes.find(({ field }) => field === name);
    return line && valueText(line.to);
  });
  return (
    <>
      <div className="outlook">
        <Facts
          of={{
            Size: sizeText(size),
            Lease: lease ? `${lease}. It is then stopped, and destroyed ${grace ?? ''} later.` : 'None',
            Schedule: schedule,
          }}
        />
      </div>
      {needsApproval && <ApprovalNote team={team} why={whyApproval} />}
    </>
  );
}
