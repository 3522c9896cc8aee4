import { useEffect, useState } from 'react';
import { useLocation } from 'wouter';
import { invalidInput, messageOf, Refusal } from '../../../model/problem.ts';
import { type NamedSchedule, type Rule, Schedule } from '../../../model/schedule.ts';
import { validate } from '../../../model/validate.ts';
import { api, codeOf, readAgain } from '../../data/api.ts';
import { teamsWhere, useMe } from '../../session/me.ts';
import { Field } from '../../ui/field.tsx';
import { Form, useValues, type Values } from '../../ui/form.tsx';
import { Card } from '../../ui/layout.tsx';
import { Note } from '../../ui/note.tsx';
import { flagIn, linesIn, textIn } from '../../ui/typed.ts';
import { Week } from '../../ui/week.tsx';
import { officeHours, Rules } from './rules.tsx';

const TYPING_PAUSE_MS = 300;
const zones = [...new Set([...Intl.supportedValuesOf('timeZone'), 'UTC'])];

function scheduleIn(values: Values, rules: Rule[]): Schedule {
  return validate(Schedule, {
    timeZone: values.timeZone,
    rules,
    holidays: linesIn(values.holidays),
    enforce: values.enforce === 'true',
    startEarly: flagIn(values.startEarly),
  });
}

export function Editor({ saved, version }: { saved?: NamedSchedule; version?: string }) {
  const me = useMe();
  const teams = [
    ...(me.isAdmin ? [{ value: '', text: 'Every team' }] : []),
    ...teamsWhere(me, 'operator').map((name) => ({ value: name, text: name })),
  ];
  const { values, bind } = useValues({
    team: saved ? saved.team : teams[0]?.value,
    timeZone: saved?.timeZone ?? Intl.DateTimeFormat().resolvedOptions().timeZone,
    holidays: saved?.holidays.join('\n'),
    enforce: saved?.enforce ? 'true' : '',
    startEarly: saved?.startEarly ? 'true' : '',
  });
  const [rules, setRules] = useState(saved?.rules ?? [officeHours]);
  // The fields keep what was first read, however often the page reads the schedule again.
  const [ifMatch] = useState(version);
  const [, navigate] = useLocation();

  async function submit() {
    const name = saved?.name ?? textIn(values.name) ?? '';
    const schedule = { ...scheduleIn(values, rules), team: textIn(values.team) };
    if (!saved) await checkIsFree(name);
    await api.putSchedule(name, schedule, { ifMatch }).catch(explainIfChanged);
    navigate('/schedules');
    readAgain();
  }

  return (
    <div className="columns even">
      <Card title="Rules">
        <Form submit={submit} submitText="Save schedule">
          <div className="fields">
            {!saved && <Field label="Name" placeholder="office-hours" isRequired {...bind('name')} />}
            {!saved && teams.length > 1 && <Field label="Team" options={teams} {...bind('team')} />}
            <Field label="Time zone" suggestions={zones} isRequired {...bind('timeZone')} />
          </div>
          <Rules rules={rules} setRules={setRules} />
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
        </Form>
      </Card>
      <Preview values={values} rules={rules} />
    </div>
  );
}

/** Saving replaces, so a new schedule under a taken name would change the hours of others' machines. */
async function checkIsFree(name: string): Promise<void> {
  try {
    await api.schedule(name);
  } catch (error) {
    if (codeOf(error) === 'not-found') return;
    throw error;
  }
  throw invalidInput({ path: 'name', message: `There is a schedule called ${name} already.` });
}

function explainIfChanged(error: unknown): never {
  if (codeOf(error) !== 'precondition-failed') throw error;
  throw new Refusal(
    'wrong-state',
    'Someone has changed this schedule since you opened it. Reload the page to start from theirs.',
  );
}

/** The rules are numbered from 1 on the page. */
function flawText(error: unknown): string {
  return messageOf(error).replace(/rules\[(\d+)]\.?/g, (_, index: string) => `Rule ${Number(index) + 1} `);
}

function Preview({ values, rules }: { values: Values; rules: Rule[] }) {
  const [shown, show] = useState<{ schedule?: Schedule; flaw?: string }>({});
  useEffect(() => {
    const timer = setTimeout(() => {
      try {
        show({ schedule: scheduleIn(values, rules) });
      } catch (error) {
        show((last) => ({ ...last, flaw: flawText(error) }));
      }
    }, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [values, rules]);

  return (
    <Card title="The coming week">
      {shown.flaw && (
        <Note tone="warning" title="This cannot be drawn yet">
          <span className="prose">{shown.flaw}</span>
        </Note>
      )}
      {shown.schedule && <Week schedule={shown.schedule} />}
    </Card>
  );
}
