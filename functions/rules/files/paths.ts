import { type FieldError, invalidFields, Refusal, remedyOf } from '../../../model/problem.ts';

/** Puts a part's errors on the file's own fields. */
export async function within(work: () => Promise<void>, pathInFile: (path: string) => string): Promise<void> {
  try {
    await work();
  } catch (error) {
    const errors: FieldError[] | undefined = error instanceof Refusal ? error.problem.errors : undefined;
    throw errors
      ? invalidFields(
          errors.map(({ path, message }) => ({ path: pathInFile(path), message })),
          remedyOf(error),
        )
      : error;
  }
}
