import type { Rule } from '../../../model/schedule.ts';
import { Field } from '../../ui/field.tsx';
import type { Typing, Values } from '../../ui/form.tsx';
import { countKey, Rows, rowsIn } from '../../ui/rows.tsx';
import { textIn } from '../../ui/typed.ts';

export const officeHours: Rule = { days: 'mon-fri', start: '07:00', stop: '19:00' };
const saturday: Rule = { days: 'sat', start: '09:00', stop: '13:00' };
const usualDays = ['mon-fri', 'sat,sun', 'daily', 'thu#1', 'fri#last'];

const typedRule = (at: string, rule: Rule) =>
  Object.entries(rule).map(([field, value]) => [`${at}.${field}`, value] as const);

export const typedRules = (rules: Rule[]): Values => ({
  [countKey('rules')]: String(rules.length),
  ...Object.fromEntries(rules.flatMap((rule, index) => typedRule(`rules[${index}]`, rule))),
});

export const rulesIn = (values: Values) =>
  rowsIn(values, 'rules').map((at) => ({
    days: values[`${at}.days`] ?? '',
    start: textIn(values[`${at}.start`]),
    stop: textIn(values[`${at}.stop`]),
  }));

/** The times are text, since a time field cannot hold 24:00. */
export function Rules({ form }: { form: Typing }) {
  return (
    <Rows
      form={form}
      path="rules"
      noun="rule"
      hint="A stop before its start is on the next day."
      least={1}
      fresh={(at) => Object.fromEntries(typedRule(at, saturday))}
    >
      {(at) => (
        <>
          <Field label="Days" suggestions={usualDays} isRequired {...form.bind(`${at}.days`)} />
          <Field label="Start" placeholder="Never" {...form.bind(`${at}.start`)} />
          <Field label="Stop" placeholder="Never" {...form.bind(`${at}.stop`)} />
        </>
      )}
    </Rows>
  );
}
