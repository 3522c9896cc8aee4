import { useQuery } from '@tanstack/react-query';
import { useMemo, useState } from 'react';
import { useLocation } from 'wouter';
import type { VersionedSchedule } from '../../../client/index.ts';
import type { Schedule } from '../../../model/schedule.ts';
import { api, readAgain } from '../../data/api.ts';
import { planQuery } from '../../data/queries.ts';
import { teamsWhere, useMe } from '../../session/me.ts';
import { Button } from '../../ui/button.tsx';
import { RestoredNote, useDraft } from '../../ui/drafts.tsx';
import { Field } from '../../ui/field.tsx';
import { Form, type Values } from '../../ui/form.tsx';
import { Card } from '../../ui/layout.tsx';
import { Note } from '../../ui/note.tsx';
import { useSettled } from '../../ui/settled.ts';
import { errorText } from '../../ui/states.tsx';
import { textIn } from '../../ui/typed.ts';
import { Week } from '../../ui/week.tsx';
import { officeHours, Rules, typedRules } from './rules.tsx';
import { CHANGED, isSomeoneElses, save, scheduleIn } from './saving.ts';
import { AtOnce, Users } from './users.tsx';

const zones = [...new Set([...Intl.supportedValuesOf('timeZone'), 'UTC'])];

function attempt(values: Values): { schedule?: Schedule; flaw?: string } {
  try {
    return { schedule: scheduleIn(values) };
  } catch (error) {
    return { flaw: errorText(error) };
  }
}

export function Editor({ stored }: { stored?: VersionedSchedule }) {
  const saved = stored?.schedule;
  const me = useMe();
  const teams = [
    ...(me.isAdmin ? [{ value: '', text: 'Every team' }] : []),
    ...teamsWhere(me, 'operator').map((name) => ({ value: name, text: name })),
  ];
  const draft = useDraft(`schedule ${saved?.name ?? ''}`, {
    // The fields go with the version that they were filled from, however often the page reads it again.
    version: stored?.version,
    ...typedRules(saved?.rules ?? [officeHours]),
    team: saved ? saved.team : teams[0]?.value,
    timeZone: saved?.timeZone ?? Intl.DateTimeFormat().resolvedOptions().timeZone,
    holidays: saved?.holidays.join('\n'),
    enforce: saved?.enforce ? 'true' : '',
    startEarly: saved?.startEarly ? 'true' : '',
  });
  const { values, bind } = draft;
  const [, navigate] = useLocation();
  const settled = useSettled(values);
  const { schedule, flaw } = useMemo(() => attempt(settled), [settled]);
  const plan = useQuery({
    ...planQuery(
      [saved?.name, schedule],
      saved && schedule && (() => api.planPutSchedule(saved.name, schedule)),
    ),
    // The answer changes with the time of day.
    refetchInterval: 60_000,
    refetchOnWindowFocus: true,
  });

  async function submit() {
    await save(saved?.name ?? textIn(values.name) ?? '', draft);
    draft.discard();
    navigate('/schedules');
    readAgain();
  }

  return (
    <div className="columns even">
      <Card title="Rules">
        <Form
          submit={submit}
          submitText="Save schedule"
          isReady={!saved || (settled === values && !plan.isLoading)}
        >
          {stored && isSomeoneElses(stored, values) ? (
            <Note
              tone="warning"
              title={CHANGED}
              actions={<Button onClick={() => draft.startAfresh()}>Start from theirs</Button>}
            />
          ) : (
            <RestoredNote draft={draft} />
          )}
          <div className="fields">
            {!saved && <Field label="Name" placeholder="office-hours" isRequired {...bind('name')} />}
            {!saved && teams.length > 1 && <Field label="Team" options={teams} {...bind('team')} />}
            <Field label="Time zone" suggestions={zones} isRequired {...bind('timeZone')} />
          </div>
          <Rules form={draft} />
          <Field
            label="Holidays"
            kind="lines"
            hint="One date on each line, such as 2030-12-25. Nothing starts on these."
            {...bind('holidays')}
          />
          <Field
            label="Enforce"
            kind="checkbox"
            hint="A start or stop by hand is put back, unless it is given a hold."
            {...bind('enforce')}
          />
          <Field
            label="Start early"
            kind="checkbox"
            hint="Starts begin soon enough for every machine to be on at the start time."
            {...bind('startEarly')}
          />
          {plan.data && plan.data.changes.length > 0 && <AtOnce plan={plan.data} />}
          {plan.error && (
            <Note tone="warning" title="What saving would do now is not known">
              {errorText(plan.error)}
            </Note>
          )}
        </Form>
      </Card>
      <div className="stack">
        <Preview schedule={schedule} flaw={flaw} />
        {saved && <Users schedule={saved.name} />}
      </div>
    </div>
  );
}

/** While the rules are wrong, the last week that could be drawn stays. */
function Preview({ schedule, flaw }: { schedule?: Schedule; flaw?: string }) {
  const [drawn, draw] = useState(schedule);
  if (schedule && schedule !== drawn) draw(schedule);
  return (
    <Card title="The coming week">
      {flaw && (
        <Note tone="warning" title="This cannot be drawn yet">
          <span className="prose">{flaw}</span>
        </Note>
      )}
      {drawn && <Week schedule={drawn} />}
    </Card>
  );
}
