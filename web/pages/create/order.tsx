import { useQuery } from '@tanstack/react-query';
import { type ReactNode, use, useEffect, useState } from 'react';
import { useLocation } from 'wouter';
import {
  ApiError,
  type DeploymentSpec,
  type InputSummary,
  type OfferingView,
  type Plan,
} from '../../../client/index.ts';
import { sizeText, valueText } from '../../../client/wording.ts';
import { type OfferingInput, rangeOf } from '../../../model/offering.ts';
import { type FieldError, Refusal } from '../../../model/problem.ts';
import { pages } from '../../../model/web-console.ts';
import { api } from '../../data/api.ts';
import { once } from '../../data/idempotency.ts';
import { offeringQuery, planQuery, teamQuery } from '../../data/queries.ts';
import { teamsWhere, useMe } from '../../session/me.ts';
import { useFollow } from '../../shell/following.tsx';
import { Field, type FieldSpec } from '../../ui/field.tsx';
import { FieldErrors, Form, useValues, type Values } from '../../ui/form.tsx';
import { Card, Facts, Page } from '../../ui/layout.tsx';
import { ApprovalNote } from '../../ui/plan.tsx';
import { ErrorNote, Loaded, Loading } from '../../ui/states.tsx';
import { textIn } from '../../ui/typed.ts';
import { NotPermitted } from '../not-found.tsx';
import { teamsThatHave } from './gallery.tsx';
import { fieldFor, inputsIn } from './inputs.ts';
import { Quota } from './quota.tsx';

const INPUTS = 'offering.inputs';
/** Each plan costs the platform requests, so none is asked for in the middle of a word. */
const TYPING_PAUSE_MS = 400;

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
  return {
    name,
    type,
    title,
    choices,
    secure,
    default: input.default,
    required: input.default === undefined,
  };
}

function fieldOf([name, input]: [string, OfferingInput]): FieldSpec {
  const field = fieldFor(INPUTS, summaryOf([name, input]));
  const range = (input.minimum ?? input.maximum) !== undefined && `Takes ${rangeOf(input)}.`;
  return { ...field, hint: [input.description, range, field.hint].filter(Boolean).join(' ') };
}

function specOf({ name, inputs }: OfferingView, values: Values): DeploymentSpec {
  return {
    name: textIn(values.name) ?? '',
    team: values.team,
    offering: { name, inputs: inputsIn(INPUTS, Object.entries(inputs).map(summaryOf), values) },
  };
}

function useSettled(values: Values): Values {
  const [settled, settle] = useState(values);
  useEffect(() => {
    const timer = setTimeout(() => settle(values), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [values]);
  return settled;
}

function OrderForm({ offering, teams }: { offering: OfferingView; teams: string[] }) {
  const [suggestion] = useState(() => `${offering.name.slice(0, 60)}-${crypto.randomUUID().slice(0, 4)}`);
  const { values, bind } = useValues({ name: suggestion, team: teams[0] });
  const team = values.team ?? '';
  const teamView = useQuery(teamQuery(team)).data;
  const [follow, [, navigate]] = [useFollow(), useLocation()];

  const fields = Object.entries(offering.inputs).map(fieldOf);
  const settled = useSettled(values);
  const isComplete =
    Boolean(settled.name) && fields.every(({ path, isRequired }) => !isRequired || settled[path]);
  const plan = useQuery({
    ...planQuery(settled, isComplete ? async () => api.planProvision(specOf(offering, settled)) : undefined),
    retry: false,
  });
  const refusal =
    plan.error instanceof ApiError || plan.error instanceof Refusal ? plan.error.problem : undefined;
  const complaints = refusal?.errors ?? [];
  const areAllPlaced =
    complaints.length > 0 &&
    complaints.every(({ path }) => path === 'name' || fields.some((field) => field.path === path));

  async function submit() {
    const spec = specOf(offering, values);
    const operation = await once(spec.name, spec, (idempotencyKey) =>
      api.provision(spec, { idempotencyKey }),
    );
    follow(operation);
    navigate(pages.operation(operation.id));
  }

  return (
    <div className="columns">
      <Form submit={submit} submitText="Provision" isReady={settled === values && plan.isSuccess}>
        <Card title="Your choices">
          <AlsoComplaining complaints={complaints}>
            <div className="fields">
              <Field label="Name" hint="Letters, digits, dots, _ and -." isRequired {...bind('name')} />
              {teams.length > 1 && <Field label="Team" options={teams} {...bind('team')} />}
              {fields.map((field) => (
                <Field key={field.path} {...field} {...bind(field.path)} />
              ))}
            </div>
          </AlsoComplaining>
        </Card>
        <Card title="What you get">
          {!isComplete && <p className="muted">Fill in what is required, to see its size and its lease.</p>}
          {plan.isLoading && <Loading />}
          {plan.error && (
            <ErrorNote
              error={plan.error}
              detail={areAllPlaced ? 'Correct what is marked above.' : undefined}
              retry={refusal && refusal.status < 500 ? undefined : () => void plan.refetch()}
            />
          )}
          {plan.data && <Outlook plan={plan.data} team={team} />}
        </Card>
      </Form>
      {teamView && <Quota team={teamView} />}
    </div>
  );
}

/** The plan's complaints come before the form has been sent, and go beside their fields like the form's own. */
function AlsoComplaining({ complaints, children }: { complaints: FieldError[]; children: ReactNode }) {
  return <FieldErrors value={[...complaints, ...use(FieldErrors)]}>{children}</FieldErrors>;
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
