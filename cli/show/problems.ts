// What went wrong, with the command that mends it.
import { ApiError } from '../../client/index.ts';
import { withCommand } from '../../model/commands.ts';
import { messageOf } from '../../model/problem.ts';
import type { Explanation } from '../../model/remedy.ts';
import { withMoments } from './format.ts';

export function explained({ detail, remedy }: Explanation): string {
  return withCommand(withMoments(detail), remedy);
}

export function errorText(error: unknown): string {
  return error instanceof ApiError ? explained(error.problem) : messageOf(error);
}
