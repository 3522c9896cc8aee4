import { linuxServer, startTenure } from '../support/tenure.ts';
import { goTo, jan, officeHours } from '../support/timekeeping.ts';
import {
  button,
  card,
  field,
  fillIn,
  group,
  letWorkEnd,
  link,
  openConsole,
  sees,
  seesAt,
  useChromium,
} from './browser.ts';
import { expectNoFlaws } from './flaws.ts';

useChromium();

const save = (page) => button(page, 'Save schedule').click();

test('a schedule’s page shows who uses it, and that saving will stop them now', async () => {
  const tenure = await startTenure();
  const name = `the-shop-${'with-a-very-long-name-'.repeat(3)}`;
  await tenure.api.put('/v1/schedules/office', officeHours);
  await tenure.provision(linuxServer(name, { schedule: 'office' }));
  await tenure.provision(linuxServer('unscheduled'));
  await goTo(tenure, jan('07 11:00'));
  const page = await openConsole(tenure, { at: '/schedules/office' });
  await link(card(page, 'Used by'), name).waitFor();
  expect(await card(page, 'Used by').getByRole('link').count()).toBe(1);

  await field(page, 'Stop').fill('18:00');
  await sees(page, 'Saving starts and stops nothing now.');
  await field(page, 'Stop').fill('11:30');
  await sees(page, 'Saving stops 1 deployment now');
  await expectNoFlaws(page, 'schedule-stops-now');
  await save(page);
  await page.waitForURL(/schedules$/);
  await tenure.tick();
  await letWorkEnd(tenure);

  expect((await tenure.deployment(name)).machines).toMatchObject([{ power: 'off' }]);
});

test('a wrong rule and a wrong holiday are counted from 1, and removing a rule keeps the focus', async () => {
  const page = await openConsole(await startTenure(), { at: '/new-schedule' });
  await fillIn(page, { Name: 'late', Holidays: '2030-12-25\nchristmas' });
  await button(page, 'Add rule').click();
  await field(group(page, 'Rule 2'), 'Start').fill('9am');

  await save(page);

  await seesAt(field(group(page, 'Rule 2'), 'Start'), 'Must be a time on the 24-hour clock');
  await seesAt(field(page, 'Holidays'), 'Holiday 2: Must be a date');
  await sees(card(page, 'The coming week'), 'Rule 2, start: Must be a time');
  await expectNoFlaws(page, 'schedule-refused');
  await button(page, 'Remove rule 1').click();
  await button(page, 'Add rule').and(page.locator(':focus')).waitFor();
  expect(await field(page, 'Days').inputValue()).toBe('sat');
});

test.each([
  ['a new schedule', '/new-schedule', { Name: 'late' }, 'late'],
  ['an edit', '/schedules/office', {}, 'office'],
])('%s whose answer was lost is saved again, and blames nobody else', async (_, at, typed, name) => {
  const tenure = await startTenure();
  await tenure.api.put('/v1/schedules/office', officeHours);
  const page = await openConsole(tenure, { at });
  await page.route(`**/v1/schedules/${name}`, (route) =>
    route.request().method() === 'PUT' ? route.fetch().then(() => route.abort()) : route.continue(),
  );
  await fillIn(page, { ...typed, Stop: '20:00' });
  await save(page);
  await sees(page, 'Tenure cannot be reached');
  await page.unrouteAll();

  await field(page, 'Stop').fill('21:00');
  await save(page);

  await page.waitForURL(/\/schedules$/);
  expect((await tenure.api.get(`/v1/schedules/${name}`)).body.rules).toMatchObject([{ stop: '21:00' }]);
});
