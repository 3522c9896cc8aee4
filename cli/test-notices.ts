// tenure doctor --notices
import type { ChannelTest } from '../model/notices.ts';
import { Exit, exitCodes } from './exit.ts';
import { present, type Session } from './session.ts';
import { type Colors, plain } from './terminal.ts';

/** As long as the function that sends can run, and a while for the bus. */
const MOST_SECONDS = 90;

export async function testNotices(session: Session): Promise<void> {
  const { client, terminal } = session;
  let test = await client.testChannels();
  for (let seconds = 0; !test.done && seconds < MOST_SECONDS; seconds++) {
    await terminal.pause(1000);
    test = await client.channelTest(test.id);
  }
  present(session, test, ({ items }) =>
    items.length > 0
      ? items.map((item) => lineFor(terminal.colors, item)).join('\n')
      : 'No channel is configured, so nothing was sent.',
  );
  if (test.items.some(({ status }) => status === 'failed' || status === 'pending'))
    throw new Exit(exitCodes.failed);
}

function lineFor(colors: Colors, { kind, to, status, detail = '' }: ChannelTest['items'][number]): string {
  const lines = {
    delivered: [colors.green('✓'), 'it was delivered.'],
    accepted: [colors.yellow('?'), 'it answered 202, and can still fail. Look for the message in the chat.'],
    failed: [colors.red('✗'), plain(detail)],
    pending: [colors.red('✗'), 'there is no result yet. The Notify function’s log says whether it ran.'],
  } as const;
  const [mark, words] = lines[status];
  return `${mark} ${kind} to ${plain(to)}: ${words}`;
}
