import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { CatalogEntry, EndpointSummary } from '../../../client/index.ts';
import { api, refusalIn } from '../../data/api.ts';
import { catalogQuery, endpointsQuery, teamQuery } from '../../data/queries.ts';
import { teamsWhere, useMe } from '../../session/me.ts';
import { RestoredNote } from '../../ui/drafts.tsx';
import { Field } from '../../ui/field.tsx';
import { Form, partOf } from '../../ui/form.tsx';
import { Card, Page } from '../../ui/layout.tsx';
import { ErrorNote, Loaded, Loading } from '../../ui/states.tsx';
import { flagIn, tagsIn, textIn } from '../../ui/typed.ts';
import { aboutTerm } from '../../words/doubts.ts';
import { NotPermitted } from '../not-found.tsx';
import { ScheduleField } from '../schedules/schedule-field.tsx';
import { fleetAddress } from '../fleet/filters.ts';
import { useProvisionForm } from './again.tsx';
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

/** While another placement is read, or if it is refused, the form keeps the endpoint's last catalog. */
function useCatalog(endpoint: string, placement: string | undefined) {
  const { data, error, isLoading, refetch } = useQuery({
    ...catalogQuery(endpoint, placement),
    enabled: endpoint !== '',
  });
  const [last, keep] = useState<{ endpoint: string; entries: CatalogEntry[] }>();
  if (data && data !== last?.entries) keep({ endpoint, entries: data });
  const entries = data ?? (last?.endpoint === endpoint ? last.entries : undefined);
  const refusal = refusalIn(error);
  return {
    entries,
    refusal,
    trouble: !refusal && error,
    isLoading: isLoading && !entries,
    retry: () => void refetch(),
  };
}

function CreateForm({ teams, endpoints }: { teams: string[]; endpoints: EndpointSummary[] }) {
  const { draft, provision } = useProvisionForm('/new-custom', { team: teams[0] });
  const { values, bind } = draft;
  // The catalog is asked for when the placement has been typed, and not at each letter.
  const [placement, setPlacement] = useState(textIn(values.placement));
  const [proposal, propose] = useState<Proposal>();
  const team = values.team ?? '';
  const teamView = useQuery(teamQuery(team)).data;
  const usable = endpoints.filter(({ name }) => teamView?.endpoints.includes(name) ?? true);
  const endpoint = usable.find(({ name }) => name === values.endpoint) ?? usable[0];
  const { name: endpointName = '', platform = '' } = endpoint ?? {};
  const catalog = useCatalog(endpointName, placement);
  const sources = sourcesOn(platform, catalog.entries ?? []);
  const onEndpoint = partOf(draft, endpointName);
  const source =
    sources.length === 1 ? sources[0] : sources.find(({ value }) => value === onEndpoint.values.source);
  const ofSource = partOf(onEndpoint, source?.value ?? '');

  async function review() {
    if (!source) return;
    const lease = textIn(values['lease.term']);
    const spec = {
      name: textIn(values.name) ?? '',
      endpoint: endpointName,
      placement: textIn(values.placement),
      team,
      lease: lease ? { term: lease } : undefined,
      schedule: textIn(values.schedule),
      tags: tagsIn(values.tags),
      protected: flagIn(values.protected),
      ...sourceIn(source, platform, ofSource.values),
    };
    propose({ spec, inputs: inputsToShow(source, ofSource.values), plan: await api.planProvision(spec) });
  }

  if (!endpoint) return <p className="muted">The team {team} may use no endpoint.</p>;
  return (
    <div className="columns">
      <Form
        submit={review}
        submitText="Review the plan"
        isReady={source !== undefined}
        foreseen={placement === textIn(values.placement) ? catalog.refusal : undefined}
      >
        <RestoredNote draft={draft} />
        <Card title="Name and place">
          <div className="fields">
            <Field label="Name" hint="Letters, digits, dots, _ and -." isRequired {...bind('name')} />
            {teams.length > 1 && <Field label="Team" options={teams} {...bind('team')} />}
            <Field
              label="Endpoint"
              options={usable.map(({ name }) => name)}
              {...bind('endpoint')}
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
          {catalog.trouble && <ErrorNote error={catalog.trouble} retry={catalog.retry} />}
          {catalog.isLoading && <Loading />}
          {catalog.entries && (
            <Field
              label="Made from"
              options={[
                { value: '', text: sources.length > 0 ? 'Choose…' : 'Nothing is on offer here' },
                ...sources,
              ]}
              hint={source?.entry?.description}
              {...onEndpoint.bind('source')}
              value={source?.value ?? ''}
            />
          )}
          {source && (
            <SourceFields
              source={source}
              platform={platform}
              catalog={catalog.entries ?? []}
              form={ofSource}
            />
          )}
        </Card>
        <Card title="Lease, schedule and tags">
          <div className="fields">
            <Field
              label="Lease"
              placeholder={teamView && (teamView.defaultLease ?? 'None')}
              hint="Such as 12h, 14d or 2w."
              doubt={aboutTerm}
              {...bind('lease.term')}
            />
            <ScheduleField team={team} {...bind('schedule')} />
          </div>
          <Field label="Tags" kind="lines" hint="One key=value on each line." {...bind('tags')} />
          <Field
            label="Protected"
            kind="checkbox"
            hint="Refuses every request that would delete something."
            {...bind('protected')}
          />
        </Card>
      </Form>
      {teamView && <Quota team={teamView} />}
      {proposal && <Review proposal={proposal} provision={provision} close={() => propose(undefined)} />}
    </div>
  );
}
