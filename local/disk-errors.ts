import { messageOf } from '../model/problem.ts';

/** Node gives a code. LevelDB gives only the system's words. */
export const isDiskFull = (error: unknown): boolean =>
  /ENOSPC|EDQUOT|no space left|not enough space|quota exceeded/i.test(messageOf(error));

export function cannotWrite(path: string, error: unknown): Error {
  const cause = (error as Error).cause ?? error;
  const [what, remedy] = isDiskFull(cause)
    ? [`The disk that holds ${path} is full.`, 'Free some space']
    : [`${path} cannot be written (${messageOf(cause)}).`, 'Put that right'];
  return new Error(
    `${what} Nothing that was stored is lost. ${remedy} and start tenure local again, and operations will resume.`,
    { cause },
  );
}
