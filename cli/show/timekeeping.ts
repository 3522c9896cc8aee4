import { endedLeases, PAUSED, pauseScope, ruleText } from '../../client/wording.ts';
import type { Deployment } from '../../model/api.ts';
import { withCommand } from '../../model/commands.ts';
import type { ChannelView } from '../../model/notices.ts';
import type { Pause } from '../../model/pause.ts';
import type { NamedSchedule } from '../../model/schedule.ts';
import { countOf } from '../../model/wording.ts';
import type { Colors } from '../terminal.ts';
import { facts, type Listing, moment, paragraphs, withMoments, wordLists } from './format.ts';

export function whatIsNext({ next }: Deployment): string | undefined {
  return next ? `${next.action}, ${moment(next.at)}. ${withMoments(next.reason)}` : undefined;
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
      `${ended.own ? 'ended' : 'ends'} ${moment(lease.expiresAt)}, with a grace of ${lease.grace ?? ''}`,
    'Platform lease':
      lease.platformExpiresAt && `${ended.platform ? 'ended' : 'until'} ${moment(lease.platformExpiresAt)}`,
    Schedule: schedule && schedule + (holdUntil ? `, held until ${moment(holdUntil)}` : ''),
    'Why off': whyOff && withMoments(whyOff),
    Held: lease.heldBecause && withCommand(withMoments(lease.heldBecause), lease.remedy),
    Paused: paused && PAUSED,
    Next: whatIsNext(deployment),
  };
}

export function scheduleList(schedules: NamedSchedule[]): Listing {
  const rows = schedules.map(({ name, timeZone, rules, holidays, enforce }) => [
    name,
    timeZone,
    rules.map(ruleText).join('; '),
    holidays.length > 0 ? countOf(holidays.length, 'day') : '',
    enforce ? 'yes' : '',
  ]);
  return {
    headings: ['schedule', 'zone', 'rules', 'holidays', 'enforced'],
    rows,
    none: 'There are no schedules.',
  };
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

export function pauseList(pauses: Pause[]): Listing {
  const rows = pauses.map(({ endpoint, team, since, until = null, freeze, actor, reason }) => [
    pauseScope({ endpoint, team }),
    freeze ? 'freeze' : 'pause',
    moment(since),
    moment(until) ?? 'resumed',
    actor,
    reason,
  ]);
  return { headings: ['for', 'kind', 'from', 'until', 'by', 'reason'], rows, none: 'Nothing is paused.' };
}

export function channelList(channels: ChannelView[]): Listing {
  const rows = channels.map(({ kind, to, events, signingSecret }) => [
    kind,
    to,
    events.join(' '),
    signingSecret,
  ]);
  return {
    headings: ['channel', 'to', 'events', 'signing secret'],
    rows,
    none: 'No channel is configured. Events go to the bus only.',
  };
}
