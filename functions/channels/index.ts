import type { SESv2Client } from '@aws-sdk/client-sesv2';
import { SendMessageCommand, type SQSClient } from '@aws-sdk/client-sqs';
import { type Config, senderOf } from '../../model/config.ts';
import type { Notifiers } from '../lifecycle/ports/notifiers.ts';
import type { ReadCredentials } from '../lifecycle/ports/infrastructure.ts';
import { type Letter, sendBySes, sendBySmtp } from './email.ts';
import { addressIn, headersIn, post, signatureHeaders } from './webhooks.ts';
import { slackMessage, subjectOf, teamsMessage, textOf, withLink } from './messages.ts';

export interface PostOffice {
  config: Config;
  readCredentials: ReadCredentials;
  /** Left out where there is no AWS account. */
  ses?: SESv2Client;
  sqs: SQSClient;
  deadLetterQueue: string;
  /** Left out where there is no web console. */
  consoleUrl?: string;
}

export function notifiers({
  config,
  readCredentials,
  ses,
  sqs,
  deadLetterQueue,
  consoleUrl,
}: PostOffice): Notifiers {
  async function email(letter: Letter): Promise<void> {
    const { mail } = config;
    if (mail?.smtp) return sendBySmtp({ ...mail, smtp: mail.smtp }, readCredentials, letter);
    if (!ses) throw new Error('tenure local sends email only through mail.smtp, which is not set');
    return sendBySes(ses, senderOf(config) ?? letter.to, letter);
  }

  return {
    async deliver(bare, to, signingSecret) {
      const event = withLink(bare, consoleUrl);
      const address = await addressIn(to.address, readCredentials);
      if (to.kind === 'email') {
        await email({ to: address, subject: subjectOf(event), text: textOf(event) });
        return {};
      }
      const headers = await headersIn(to.headers, readCredentials);
      if (to.kind !== 'webhook')
        return post(
          address,
          JSON.stringify((to.kind === 'slack' ? slackMessage : teamsMessage)(event)),
          headers,
        );
      const body = JSON.stringify(event);
      return post(address, body, { ...headers, ...signatureHeaders(await signingSecret(), event.id, body) });
    },

    async deadLetter(letter) {
      await sqs.send(
        new SendMessageCommand({ QueueUrl: deadLetterQueue, MessageBody: JSON.stringify(letter) }),
      );
    },
  };
}
