import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { EndpointSummary } from '../../../client/index.ts';
import { api } from '../../data/api.ts';
import { catalogQuery, endpointsQuery, teamQuery } from '../../data/queries.ts';
import { teamsWhere, useMe } from '../../session/me.ts';
import { Field } from '../../ui/field.tsx';
import { Form, useValues } from '../../ui/form.tsx';
import { Card, Page } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';
import { flagIn, tagsIn, textIn } from '../../ui/typed.ts';
import { NotPermitted } from '../not-found.tsx';
import { ScheduleField } from '../schedules/schedule-field.tsx';
import { fleetAddress } from '../fleet/filters.ts';
import { Quota } from './quota.tsx';
import { type Proposal, Review } from './review.tsx';
import { SourceFields } from './source-fields.tsx';
import { inputsToShow, sourceIn, sourcesOn } from './sources.ts';

export function CreatePage() {
  const teams = teamsWhere(useMe(), 'operator');
  const endpoints = useQuery(endpointsQuery);
  return (
    <Page
      title="New deployment"
      back={{ href: fleetAddress(), text: 'Fleet' }}
      lead="Nothing is made until you have seen the plan."
    >
      {teams.length === 0 ? (
        <NotPermitted />
      ) : (
        <Loaded query={endpoints}>{(all) => <CreateForm teams={teams} endpoints={all} />}</Loaded>
      )}
    </Page>
  );
}

function CreateForm({ teams, endpoints }: { teams: string[]; endpoints: EndpointSummary[] }) {
  const { values, bind, forget } = useValues({ team: teams[0], machineCount: '1' });
  // The catalog is asked for when the placement has been typed, and not at each letter.
  const [placement, setPlacement] = useState<string>();
  const [proposal, propose] = useState<Proposal>();
  const team = values.team ?? '';
  const teamView = useQuery(teamQuery(team)).data;
  const usable = endpoints.filter(({ name }) => teamView?.endpoints.includes(name) ?? true);
  const endpoint = usable.find(({ name }) => name === values.endpoint) ?? usable[0];
  const { name: endpointName = '', platform = '' } = endpoint ?? {};
  const catalog = useQuery({ ...catalogQuery(endpointName, placement), enabled: endpoint !== undefined });
  const sources = sourcesOn(platform, catalog.data ?? []);
  const source = sources.length === 1 ? sources[0] : sources.find(({ value }) => value === values.source);

  /** A size or an input that was typed for one platform would otherwise be sent, unseen, to the next. */
  const forgetting = (path: string, paths: RegExp) => ({
    ...bind(path),
    onChange(value: string) {
      forget(paths);
      bind(path).onChange(value);
    },
  });

  async function review() {
    if (!source) return;
    const lease = textIn(values.lease);
    const spec = {
      name: textIn(values.name) ?? '',
      endpoint: endpointName,
      placement: textIn(values.placement),
      team,
      lease: lease ? { term: lease } : undefined,
      schedule: textIn(values.schedule),
      tags: tagsIn(values.tags),
      protected: flagIn(values.protected),
      ...sourceIn(source, platform, values),
    };
    propose({ spec, inputs: inputsToShow(source, values), plan: await api.planProvision(spec) });
  }

  if (!endpoint) return <p className="muted">The team {team} may use no endpoint.</p>;
  return (
    <div className="columns">
      <Form submit={review} submitText="Review the plan" isReady={source !== undefined}>
        <Card title="Name and place">
          <div className="fields">
            <Field label="Name" hint="Letters, digits, dots, _ and -." isRequired {...bind('name')} />
            {teams.length > 1 && <Field label="Team" options={teams} {...bind('team')} />}
            <Field
              label="Endpoint"
              options={usable.map(({ name }) => name)}
              {...forgetting('endpoint', /^(source|catalog|blueprint|machines\[)/)}
              value={endpointName}
            />
            <Field
              label="Placement"
              hint="The project, VDC or resource group."
              placeholder={endpoint.placement ?? undefined}
              isRequired={!endpoint.placement}
              suggestions={teamView?.placements}
              onBlur={() => setPlacement(textIn(values.placement))}
              {...bind('placement')}
            />
          </div>
        </Card>
        <Card title="What to make">
          <Loaded query={catalog}>
            {(entries) => (
              <>
                <Field
                  label="Made from"
                  options={[
                    { value: '', text: sources.length > 0 ? 'Choose…' : 'Nothing is on offer here' },
                    ...sources,
                  ]}
                  hint={source?.entry?.description}
                  {...forgetting('source', /^(catalog|blueprint)/)}
                  value={source?.value ?? ''}
                />
                {source && (
                  <SourceFields
                    source={source}
                    platform={platform}
                    catalog={entries}
                    values={values}
                    bind={bind}
                  />
                )}
              </>
            )}
          </Loaded>
        </Card>
        <Card title="Lease, schedule and tags">
          <div className="fields">
            <Field
              label="Lease"
              placeholder={teamView && (teamView.defaultLease ?? 'None')}
              hint="Such as 12h, 14d or 2w."
              {...bind('lease')}
              path="lease.term"
            />
            <ScheduleField team={team} {...bind('schedule')} />
          </div>
          <Field label="Tags" kind="lines" hint="One key=value on each line." {...bind('tags')} />
          <Field label="Protected" kind="checkbox" hint="Refuses all that deletes." {...bind('protected')} />
        </Card>
      </Form>
      {teamView && <Quota team={teamView} />}
      {proposal && <Review proposal={proposal} close={() => propose(undefined)} />}
    </div>
  );
}
