// An event as each channel takes it. Names and reasons are other people's text, so none is ever read as markup.
import type { Event } from '../../model/api.ts';

/** A platform's error can be pages long. */
const LONGEST_TEXT = 2500;

const headlines: Record<string, string> = {
  'lease.warning': 'is about to expire',
  'lease.expired': 'has expired',
  'lease.held': 'has expired, and is not being destroyed',
  'lease.extended': 'was extended',
  'lease.failed': 'needs attention',
  'schedule.failed': 'did not follow its schedule',
};

export function subjectOf({ type, deployment }: Event): string {
  return `Tenure: ${deployment} ${headlines[type] ?? `(${type})`}`;
}

export function textOf({ message, reason, team, owner, actor }: Event): string {
  const about = [`Team: ${team}`, `Owner: ${owner}`, actor && `By: ${actor}`, reason && `Reason: ${reason}`];
  return `${message.slice(0, LONGEST_TEXT)}\n\n${about.filter(Boolean).join('\n')}`;
}

export function slackMessage(event: Event): object {
  // Slack reads these three as mentions and links, in plain text too.
  const escaped = (text: string) =>
    text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  return { text: escaped(`${subjectOf(event)}\n${textOf(event)}`), mrkdwn: false, unfurl_links: false };
}

/** An Adaptive Card. A TextBlock would read Markdown, and a TextRun does not. */
export function teamsMessage(event: Event): object {
  const line = (text: string, weight: string) => ({
    type: 'RichTextBlock',
    inlines: [{ type: 'TextRun', text, weight }],
  });
  const body = [
    line(subjectOf(event), 'bolder'),
    ...textOf(event)
      .split(/\n+/)
      .map((text) => line(text, 'default')),
  ];
  return {
    type: 'message',
    attachments: [
      {
        contentType: 'application/vnd.microsoft.card.adaptive',
        content: { type: 'AdaptiveCard', version: '1.2', body },
      },
    ],
  };
}
