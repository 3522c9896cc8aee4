import { ApiError } from '../client/index.ts';
import type { SourceFile } from '../files/document.ts';

/** The service knows which field is wrong, and only we know its line. */
export async function blaming(source: SourceFile<unknown>, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof ApiError && error.problem.errors)) throw error;
    throw new ApiError({ ...error.problem, detail: source.blame(error.problem.errors).message });
  }
}
