import { ApiError } from '../client/index.ts';
import type { SourceFile } from '../files/document.ts';

/** The service knows which field is wrong, and only we know its line. */
export async function blaming<Result>(
  source: SourceFile<unknown>,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof ApiError && error.problem.errors)) throw error;
    throw new ApiError({ ...error.problem, detail: source.blame(error.problem.errors).message });
  }
}
