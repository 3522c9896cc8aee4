// An event as each channel takes it. Names and reasons are other people's text, so none is ever read as markup.
import type { Event } from '../../model/api.ts';
import { withCommand } from '../../model/commands.ts';
import { TEST_EVENT } from '../../model/notices.ts';
import { pages } from '../../model/web-console.ts';

/** A platform's error can be pages long. */
const LONGEST_TEXT = 2500;

const headlines: Record<string, string> = {
  'lease.warning': 'is about to expire',
  'lease.expired': 'has expired',
  'lease.recycled': 'was recycled, and can still be restored',
  'lease.restored': 'was restored',
  'lease.held': 'is due to be destroyed, and is held',
  'lease.extended': 'was extended',
  'lease.failed': 'needs attention',
  'lease.platform-expired': 'was stopped by its platform’s lease',
  'deployment.duplicate': 'has a duplicate',
  'deployment.unreadable': 'cannot be read',
  'schedule.failed': 'did not follow its schedule',
  'snapshot-expiry.failed': 'still has an expired snapshot',
};

/** An event, with the page of the web console on which to act on it. */
export type Notice = Event & { link?: string };

export function withLink(event: Event, consoleUrl: string | undefined): Notice {
  if (!consoleUrl) return event;
  const { type, operationId, deployment } = event;
  if (type === TEST_EVENT) return { ...event, link: consoleUrl };
  const isAboutOperation = operationId && type.startsWith('operation.');
  return {
    ...event,
    link: consoleUrl + (isAboutOperation ? pages.operation(operationId) : pages.deployment(deployment)),
  };
}

const linkTitleOf = ({ type, command }: Notice) =>
  command && type.startsWith('lease.') ? 'Extend the lease' : 'Open in Tenure';

export function subjectOf({ type, deployment }: Event): string {
  if (type === TEST_EVENT) return 'Tenure: a test notice';
  return `Tenure: ${deployment} ${headlines[type] ?? `(${type})`}`;
}

export function textOf(notice: Notice): string {
  const { message, remedy, reason, team, owner, actor, link } = notice;
  const about = [`Team: ${team}`, `Owner: ${owner}`, actor && `By: ${actor}`, reason && `Reason: ${reason}`];
  return [
    withCommand(message.slice(0, LONGEST_TEXT), remedy),
    link && `${linkTitleOf(notice)}: ${link}`,
    notice.type !== TEST_EVENT && about.filter(Boolean).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function slackMessage(event: Notice): object {
  // Slack reads these three as mentions and links, in plain text too.
  const escaped = (text: string) =>
    text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  return { text: escaped(`${subjectOf(event)}\n${textOf(event)}`), mrkdwn: false, unfurl_links: false };
}

/** An Adaptive Card. A TextBlock would read Markdown, and a TextRun does not. */
export function teamsMessage({ link, ...event }: Notice): object {
  const actions = link && [{ type: 'Action.OpenUrl', title: linkTitleOf(event), url: link }];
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
        content: { type: 'AdaptiveCard', version: '1.2', body, actions },
      },
    ],
  };
}
