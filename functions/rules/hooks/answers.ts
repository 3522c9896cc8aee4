// What a hook's reply means.
import { HookAnswer, type HookReply, LARGEST_ANSWER_BYTES } from '../../../model/hooks.ts';
import { invalidInput } from '../../../model/problem.ts';
import { validate } from '../../../model/validate.ts';

const LONGEST_QUOTE = 500;

/** Trouble is worth another attempt. `read` refuses an answer that is not valid. */
export type Meaning = { trouble: string } | { read: (maySet: boolean) => HookAnswer };

/** On one line, since it goes into a sentence. */
export const quoted = (words = '') => words.replaceAll(/\s+/g, ' ').trim().slice(0, LONGEST_QUOTE);

function parsed(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    return undefined;
  }
}

function wordsIn(body = ''): string {
  const fields = parsed(body);
  const { detail, message, error }: Record<string, unknown> = typeof fields === 'object' ? { ...fields } : {};
  return [detail, message, error].find((words) => typeof words === 'string') ?? body;
}

/** For any reply but a 202. */
export function meaningOf({ status, body }: HookReply): Meaning {
  if (status >= 400 && status < 500 && status !== 408 && status !== 429)
    return { read: () => ({ outcome: 'stop', detail: wordsIn(body) || `it answered ${status}` }) };
  if (status < 200 || status >= 300) return { trouble: `it answered ${status}` };
  return { read: (maySet) => answerIn(body, maySet) };
}

/** Where a hook can set nothing, any words will do, and only a clear "stop" is read from them. */
function answerIn(body: string | undefined, maySet: boolean): HookAnswer {
  if (body === undefined)
    throw invalidInput({
      path: '',
      message: `The answer is larger than ${LARGEST_ANSWER_BYTES / 1024} KiB.`,
    });
  const fields = body.trim() === '' ? {} : parsed(body);
  if (!maySet) return HookAnswer.pick({ outcome: true, detail: true }).strip().safeParse(fields).data ?? {};
  if (fields === undefined) throw invalidInput({ path: '', message: 'The answer is not JSON.' });
  return validate(HookAnswer, fields ?? {});
}
