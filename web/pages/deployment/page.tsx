import { useQuery } from '@tanstack/react-query';
import { Play, Power } from 'lucide-react';
import { useState } from 'react';
import type { Deployment } from '../../../client/index.ts';
import { ActionDialog, type Asking } from '../../actions/action-dialog.tsx';
import { menuFor } from '../../actions/offered.ts';
import { codeOf } from '../../data/api.ts';
import { deploymentQuery } from '../../data/queries.ts';
import { Badge, Status } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { Page } from '../../ui/layout.tsx';
import { Menu } from '../../ui/menu.tsx';
import { Loaded } from '../../ui/states.tsx';
import { titleOf } from '../../words/names.ts';
import { isGone, wasNeverMade } from '../concerns.ts';
import { NotFound } from '../not-found.tsx';
import { fleetAddress } from '../fleet/filters.ts';
import { Details } from './details.tsx';
import { Drift } from './drift.tsx';
import { History } from './history.tsx';
import { Hooks } from './hooks.tsx';
import { Lease } from './lease.tsx';
import { Recycled } from './recycled.tsx';
import { Machines } from './machines.tsx';
import { Notes } from './notes.tsx';
import { ScheduleCard } from './schedule.tsx';
import { Strangers } from './strangers.tsx';

export function DeploymentPage({ name }: { name: string }) {
  const query = useQuery(deploymentQuery(name));
  const [asking, ask] = useState<Asking>();
  const { data: deployment, error } = query;
  if (codeOf(error) === 'not-found') return <NotFound detail={error?.message} />;

  return (
    <Page
      title={deployment?.name ?? name}
      back={{ href: fleetAddress(), text: 'Fleet' }}
      badges={deployment && <Badges of={deployment} />}
      lead={deployment && `On ${deployment.endpoint}, in ${deployment.placement}`}
      actions={
        deployment && (
          <>
            {(['power-on', 'power-off'] as const)
              .filter((action) => deployment.actions.includes(action))
              .map((action) => (
                <Button
                  key={action}
                  icon={action === 'power-on' ? Play : Power}
                  onClick={() => ask({ deployment, action })}
                >
                  {titleOf(action)}
                </Button>
              ))}
            <Menu text="More" items={menuFor({ deployment }, ask)} />
          </>
        )
      }
    >
      <Loaded query={query}>
        {(deployment) => (
          <>
            <Notes deployment={deployment} />
            <Hooks deployment={deployment} ask={ask} />
            <div className="columns">
              <div className="stack">
                {!isGone(deployment) && !wasNeverMade(deployment) && (
                  <>
                    {deployment.status === 'recycled' ? (
                      <Recycled deployment={deployment} ask={ask} />
                    ) : (
                      <Lease deployment={deployment} ask={ask} />
                    )}
                    <Drift deployment={deployment} ask={ask} />
                    <Strangers deployment={deployment} ask={ask} />
                    <Machines deployment={deployment} ask={ask} />
                    <ScheduleCard deployment={deployment} />
                  </>
                )}
                <History deployment={deployment} />
              </div>
              <Details deployment={deployment} />
            </div>
          </>
        )}
      </Loaded>
      {asking && <ActionDialog asking={asking} close={() => ask(undefined)} />}
    </Page>
  );
}

function Badges({ of: deployment }: { of: Deployment }) {
  return (
    <>
      <Status is={deployment.status} />
      {deployment.protected && <Badge>Protected</Badge>}
      {deployment.management === 'observe' && <Badge>Only observed</Badge>}
    </>
  );
}
