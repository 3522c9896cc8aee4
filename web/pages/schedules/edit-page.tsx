import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { useLocation } from 'wouter';
import { ruleText } from '../../../client/wording.ts';
import type { NamedSchedule } from '../../../model/schedule.ts';
import { DEFAULT_TEAM, type Me } from '../../../model/teams.ts';
import { api, codeOf } from '../../data/api.ts';
import { holds, teamsWhere, useMe } from '../../session/me.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Form } from '../../ui/form.tsx';
import { Card, Facts, Page } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Week } from '../../ui/week.tsx';
import { NotFound, NotPermitted } from '../not-found.tsx';
import { Editor } from './editor.tsx';
import { Users } from './users.tsx';

const back = { href: '/schedules', text: 'Schedules' };

/** One that every team shares is an administrator's, unless there are no teams but the default. */
const mayEdit = (me: Me, { team = DEFAULT_TEAM }: NamedSchedule) => holds(me, 'operator', team);

export function NewSchedulePage() {
  const mayCreate = teamsWhere(useMe(), 'operator').length > 0;
  return (
    <Page title="New schedule" back={back}>
      {mayCreate ? <Editor /> : <NotPermitted />}
    </Page>
  );
}

export function EditSchedulePage({ name }: { name: string }) {
  // The editor starts from what is saved now, and never from what an earlier visit left in the cache.
  const query = useQuery({
    queryKey: ['edited-schedule', name],
    queryFn: () => api.scheduleWithVersion(name),
    gcTime: 0,
    refetchInterval: false,
  });
  const me = useMe();
  const [isDeleting, setDeleting] = useState(false);
  const [, navigate] = useLocation();
  if (codeOf(query.error) === 'not-found') return <NotFound detail={query.error?.message} />;

  const close = () => setDeleting(false);
  return (
    <Page
      title={name}
      back={back}
      actions={
        query.data &&
        mayEdit(me, query.data.schedule) && <Button onClick={() => setDeleting(true)}>Delete schedule</Button>
      }
    >
      <Loaded query={query}>
        {({ schedule, version }) =>
          mayEdit(me, schedule) ? <Editor stored={{ schedule, version }} /> : <Reading schedule={schedule} />
        }
      </Loaded>
      {isDeleting && (
        <Dialog title={`Delete schedule: ${name}`} close={close}>
          <Form
            submit={() => api.deleteSchedule(name).then(() => navigate(back.href))}
            submitText="Delete schedule"
            isDangerous
            cancel={close}
          >
            <p className="muted">This is refused while a deployment uses it.</p>
          </Form>
        </Dialog>
      )}
    </Page>
  );
}

function Reading({ schedule }: { schedule: NamedSchedule }) {
  const { rules, timeZone, holidays, enforce, startEarly, team } = schedule;
  return (
    <div className="columns">
      <div className="stack">
        <Card title="The coming week">
          <Week schedule={schedule} />
        </Card>
        <Users schedule={schedule.name} />
      </div>
      <Card title="Details">
        <Facts
          of={{
            Rules: rules.map(ruleText).join('; '),
            'Time zone': timeZone,
            Holidays: holidays.join(', '),
            Enforced: enforce ? 'Yes' : 'No',
            'Starts early': startEarly ? 'Yes' : 'No',
            Team: team ?? 'Every team',
          }}
        />
      </Card>
    </div>
  );
}
