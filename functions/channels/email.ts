import { SendEmailCommand, type SESv2Client } from '@aws-sdk/client-sesv2';
import * as z from 'zod';
import { type Mail, needsTls } from '../../model/notices.ts';
import type { ReadCredentials } from '../lifecycle/ports/infrastructure.ts';

const TIMEOUT_MS = 10_000;

const Login = z.object({ username: z.string(), password: z.string() });

export interface Letter {
  to: string;
  subject: string;
  text: string;
}

export async function sendBySes(
  ses: SESv2Client,
  from: string,
  { to, subject, text }: Letter,
): Promise<void> {
  const inUtf8 = (Data: string) => ({ Data, Charset: 'UTF-8' });
  await ses.send(
    new SendEmailCommand({
      FromEmailAddress: from,
      Destination: { ToAddresses: [to] },
      Content: { Simple: { Subject: inUtf8(subject), Body: { Text: inUtf8(text) } } },
    }),
  );
}

export async function sendBySmtp(
  { from, smtp, credentials }: Mail & { smtp: string },
  readCredentials: ReadCredentials,
  letter: Letter,
): Promise<void> {
  const login = credentials && Login.safeParse(await readCredentials(credentials)).data;
  if (credentials && !login) throw new Error('the mail credentials must be {"username", "password"}');
  const { hostname: host, port, protocol } = new URL(smtp);
  // Most installations send by SES, and need not load this.
  const { createTransport } = await import('nodemailer');
  await createTransport({
    host,
    port: Number(port) || undefined,
    secure: protocol === 'smtps:',
    requireTLS: needsTls(smtp),
    auth: login && { user: login.username, pass: login.password },
    connectionTimeout: TIMEOUT_MS,
    greetingTimeout: TIMEOUT_MS,
    socketTimeout: TIMEOUT_MS,
  }).sendMail({ from, ...letter });
}
