import { useQuery } from '@tanstack/react-query';
import { ChartColumnStacked } from 'lucide-react';
import { useEffect, useState } from 'react';
import { useSearchParams } from 'wouter';
import type { UsageReport } from '../../../client/index.ts';
import { Field } from '../../ui/field.tsx';
import { Page } from '../../ui/layout.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Moment } from '../../ui/time.tsx';
import { MonthlyChart } from './chart.tsx';
import { monthsQuery } from './data.ts';
import { UsageCard } from './usage.tsx';
import { WasteCard } from './waste.tsx';

const TYPING_PAUSE_MS = 500;

const groupings = {
  team: 'Team',
  owner: 'Owner',
  deployment: 'Deployment',
  endpoint: 'Endpoint',
  'tag:': 'Tag',
};

export function CostPage() {
  const [parameters, setParameters] = useSearchParams();
  const by = parameters.get('by') ?? 'team';
  const [grouping = 'team', title = 'Team'] =
    Object.entries(groupings).find(([name]) => by.startsWith(name)) ?? [];
  const group = (value: string) => setParameters({ by: value }, { replace: true });
  // A tag's key is not asked about letter by letter.
  const [asked, ask] = useState(by);
  useEffect(() => {
    const timer = setTimeout(ask, by.startsWith('tag:') ? TYPING_PAUSE_MS : 0, by);
    return () => clearTimeout(timer);
  }, [by]);
  const query = useQuery({ ...monthsQuery(asked), enabled: asked !== 'tag:' });
  const since = query.data?.[0]?.since;

  return (
    <Page
      title="Cost"
      lead={
        <>
          What your teams have used, by calendar month in UTC.{' '}
          {since && (
            <>
              Figures begin on <Moment at={since} />.
            </>
          )}
        </>
      }
      actions={
        <>
          <Field
            path="by"
            label="Group by"
            options={Object.entries(groupings).map(([value, text]) => ({ value, text }))}
            value={grouping}
            onChange={group}
          />
          {grouping === 'tag:' && (
            <Field
              path="tag"
              label="Tag’s key"
              placeholder="env"
              value={by.slice(grouping.length)}
              onChange={(key) => group(grouping + key)}
            />
          )}
        </>
      }
    >
      {by === 'tag:' ? (
        <p className="muted">Type the key of a tag.</p>
      ) : (
        <Loaded query={query}>{(reports) => <Months reports={reports} grouping={title} />}</Loaded>
      )}
      <WasteCard />
    </Page>
  );
}

function Months({ reports, grouping }: { reports: UsageReport[]; grouping: string }) {
  const currencies = new Set(reports.flatMap(({ items }) => items.map(({ currency }) => currency)));
  if (currencies.size === 0)
    return (
      <Empty icon={ChartColumnStacked} title="No usage yet">
        <p>Hours are recorded from the moment that a deployment has a machine.</p>
      </Empty>
    );
  return (
    <>
      {[...currencies].map((currency) => (
        <MonthlyChart key={currency} reports={reports} currency={currency} />
      ))}
      <UsageCard reports={reports} grouping={grouping} />
    </>
  );
}
