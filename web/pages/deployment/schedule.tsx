import { useQuery } from '@tanstack/react-query';
import { Link } from 'wouter';
import type { Deployment } from '../../../client/index.ts';
import { pages } from '../../../model/web-console.ts';
import { scheduleQuery } from '../../data/queries.ts';
import { Card } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Moment } from '../../ui/time.tsx';
import { Week } from '../../ui/week.tsx';
import { SettingsButton } from './settings.tsx';

export function ScheduleCard({ deployment }: { deployment: Deployment }) {
  const { schedule, holdUntil } = deployment;
  return (
    <Card
      title="Schedule"
      actions={
        <>
          {schedule && <Link href={pages.schedule(schedule)}>{schedule}</Link>}
          <SettingsButton deployment={deployment} text={schedule ? 'Change' : 'Choose a schedule'} />
        </>
      }
    >
      {schedule ? (
        <NamedWeek name={schedule} />
      ) : (
        <p className="muted">This deployment has no schedule, so the clock neither starts nor stops it.</p>
      )}
      {holdUntil && (
        <p>
          Its power is held as it is until <Moment at={holdUntil} />.
        </p>
      )}
    </Card>
  );
}

function NamedWeek({ name }: { name: string }) {
  return <Loaded query={useQuery(scheduleQuery(name))}>{(schedule) => <Week schedule={schedule} />}</Loaded>;
}
