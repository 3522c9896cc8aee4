import { Exit, exitCodes, UsageError } from '../exit.ts';
import { present, type Session } from '../session.ts';
import { paragraphs } from '../show/format.ts';
import { surveyReport } from '../show/survey.ts';
import { recording } from './recording.ts';
import { type Survey, survey } from './survey.ts';

export async function runSurvey(
  session: Session,
  endpoints: string[],
  { placement, record }: { placement?: string; record?: string },
): Promise<void> {
  const { client, terminal } = session;
  if (record !== undefined && endpoints.length > 1)
    throw new UsageError(`A recording is of one endpoint. Name one of ${endpoints.join(', ')}.`);
  const items: Survey[] = [];
  for (const endpoint of endpoints)
    items.push(
      await recording(session, { file: record, endpoint }, () => survey(client, endpoint, placement)),
    );
  present(session, { items }, () => paragraphs(...items.map((item) => surveyReport(terminal.colors, item))));
  if (!items.every(({ ok }) => ok)) throw new Exit(exitCodes.failed);
}
