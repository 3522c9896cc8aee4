// A report reads each deployment's latest reading and its months. It never reads a deployment or its history.
import { invalidInput, Refusal } from '../../../model/problem.ts';
import type { UsageReport } from '../../../model/reports.ts';
import type { Load, ReadingRecord } from '../../../model/records/usage.ts';
import { doubtOf } from '../../rules/automation/heartbeat.ts';
import { type Month, monthsBetween, startOfMonth } from '../../rules/cost/months.ts';
import { withPresentRates } from '../../rules/cost/prices.ts';
import { Tally } from '../../rules/cost/tally.ts';
import { may } from '../../rules/teams/rights.ts';
import { earliestOf, isAfter, latestOf } from '../../rules/time.ts';
import { beatBy } from '../automation/heartbeat.ts';
import type { Services } from '../services.ts';
import { READINGS, usageIn } from '../store/usage.ts';
import { checkTeamExists } from '../teams/membership.ts';

/** Thirteen months of 5,000 deployments. Much more would not be read in the API's 29 seconds. */
const MOST_MONTH_ITEMS = 65_000;
/** These fit in the 6 MB that Lambda can answer with. */
const MOST_LINES = 12_000;

export interface UsageQuery {
  from?: string;
  to?: string;
  by: string;
  team?: string;
}

export async function reportUsage(services: Services, query: UsageQuery): Promise<UsageReport> {
  const { store, config, clock, rights } = services;
  // While the clock is in doubt, changes are not filed, so a report ends where the doubt began.
  const now = doubtOf(beatBy(clock, await store.heartbeat.get('all')))?.to ?? clock.now();
  const { by, team } = query;
  const { from, to } = periodOf(query, now);
  const { since, rateChanges = [] } = (await store.metering.get('all')) ?? {};
  const tally = new Tally(by, withPresentRates(rateChanges, config, now));
  // Hours belong to the team that had the deployment at the time.
  const isShown = (load: Load) => may(rights, 'viewer', load.team) && load.team === (team ?? load.team);

  // These come first: a span that closes meanwhile is then found in its month, and is not lost between the two.
  const open: ReadingRecord[] = [];
  for await (const reading of store.readings.allUnder(READINGS)) open.push(reading);

  let itemsRead = 0;
  async function addMonth(month: Month): Promise<void> {
    const filedUntil = new Map<string, number>();
    for await (const { deploymentId, until, loads } of store.months.allUnder(usageIn(month.month))) {
      if (++itemsRead > MOST_MONTH_ITEMS)
        throw tooMuch(`covers over ${MOST_MONTH_ITEMS} months of deployments`);
      filedUntil.set(deploymentId, Math.max(until, filedUntil.get(deploymentId) ?? 0));
      for (const { load, spans } of loads) if (isShown(load)) tally.add(load, spans, month);
    }
    for (const { deploymentId, at, load } of open) {
      const start = Math.max(Date.parse(at) - month.start, filedUntil.get(deploymentId) ?? 0);
      if (load && isShown(load)) tally.add(load, [[start, Infinity]], month);
    }
  }
  if (since) await Promise.all(monthsBetween(latestOf(from, since), to).map(addMonth));

  const items = tally.lines;
  // A team that has left the configuration still has its hours.
  if (team && items.length === 0) checkTeamExists(services, team);
  if (items.length > MOST_LINES) throw tooMuch(`has over ${MOST_LINES} lines`);
  return { from, to, by, since: since ?? null, items };
}

/** It ends now at the latest. By default it begins with the month that it ends in. */
function periodOf(query: UsageQuery, now: string): { from: string; to: string } {
  if (query.from && query.to && isAfter(query.from, query.to))
    throw invalidInput({ path: 'to', message: 'Must not be before from.' });
  const end = earliestOf(now, query.to);
  const { from = new Date(startOfMonth(Date.parse(end) - 1)).toISOString() } = query;
  return { from, to: latestOf(end, from) };
}

function tooMuch(why: string): Refusal {
  return new Refusal('too-large', `This report ${why}, which is the limit. Ask for a shorter period.`);
}
