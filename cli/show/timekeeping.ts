import { endedLeases, PAUSED, pauseScope, ruleText } from '../../client/wording.ts';
import type { Deployment } from '../../model/api.ts';
import { withCommand } from '../../model/commands.ts';
import type { ChannelView } from '../../model/notices.ts';
import type { Pause } from '../../model/pause.ts';
import type { NamedSchedule } from '../../model/schedule.ts';
import { countOf } from '../../model/wording.ts';
import type { Colors } from '../terminal.ts';
import { facts, moment, paragraphs, table, wordLists } from './format.ts';

export function whatIsNext({ next }: Deployment): string | undefined {
  return next ? `${next.action}, ${moment(next.at) ?? ''}. ${next.reason}` : undefined;
}

/** The lines of `tenure show` that say why it is off and what happens next. */
export function timekeepingFacts(deployment: Deployment): Record<string, string | false | null | undefined> {
  const { lease, schedule, holdUntil, paused, whyOff } = deployment;
  const [ended, isRecycled] = [endedLeases(deployment), deployment.status === 'recycled'];
  return {
    Recycled:
      isRecycled &&
      `${moment(lease.expiresAt) ?? ''}. To bring it back, run: tenure restore ${deployment.name}`,
    Lease:
      !isRecycled &&
      lease.expiresAt &&
      `${ended.own ? 'ended' : 'ends'} ${moment(lease.expiresAt) ?? ''}, with a grace of ${lease.grace ?? ''}`,
    'Platform lease':
      lease.platformExpiresAt &&
      `${ended.platform ? 'ended' : 'until'} ${moment(lease.platformExpiresAt) ?? ''}`,
    Schedule: schedule && schedule + (holdUntil ? `, held until ${moment(holdUntil) ?? ''}` : ''),
    'Why off': whyOff,
    Held: lease.heldBecause && withCommand(lease.heldBecause, lease.remedy),
    Paused: paused && PAUSED,
    Next: whatIsNext(deployment),
  };
}

export function scheduleList(colors: Colors, schedules: NamedSchedule[]): string {
  if (schedules.length === 0) return 'There are no schedules.';
  const rows = schedules.map(({ name, timeZone, rules, holidays, enforce }) => [
    name,
    timeZone,
    rules.map(ruleText).join('; '),
    holidays.length > 0 ? countOf(holidays.length, 'day') : '',
    enforce ? 'yes' : '',
  ]);
  return table(colors, ['schedule', 'zone', 'rules', 'holidays', 'enforced'], rows);
}

export function scheduleDetails(
  colors: Colors,
  { name, timeZone, rules, holidays, enforce, startEarly }: NamedSchedule,
): string {
  return paragraphs(
    facts(colors, {
      Schedule: name,
      Zone: timeZone,
      Rules: rules.map(ruleText).join('; '),
      Enforced: enforce && 'yes',
      'Starts early': startEarly && 'yes',
    }),
    wordLists(colors, [['Holidays', holidays]]),
  );
}

export function pauseList(colors: Colors, pauses: Pause[]): string {
  if (pauses.length === 0) return 'Nothing is paused.';
  const rows = pauses.map(({ endpoint, team, since, until = null, freeze, actor, reason }) => [
    pauseScope({ endpoint, team }),
    freeze ? 'freeze' : 'pause',
    moment(since),
    moment(until) ?? 'resumed',
    actor,
    reason,
  ]);
  return table(colors, ['for', 'kind', 'from', 'until', 'by', 'reason'], rows);
}

export function channelList(colors: Colors, channels: ChannelView[]): string {
  if (channels.length === 0) return 'No channel is configured. Events go to the bus only.';
  const rows = channels.map(({ kind, to, events, signingSecret }) => [
    kind,
    to,
    events.join(' '),
    signingSecret,
  ]);
  return table(colors, ['channel', 'to', 'events', 'signing secret'], rows);
}
