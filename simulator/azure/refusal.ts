import type { Fields } from './json.ts';

export class ArmError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly details: Fields[] = [],
    readonly headers: Record<string, string> = {},
  ) {
    super(message);
  }

  get body(): Fields {
    const { code, message, details } = this;
    return { code, message, ...(details.length > 0 && { details }) };
  }
}

export function invalidTemplate(message: string): ArmError {
  return new ArmError(400, 'InvalidTemplate', `Deployment template validation failed: '${message}'.`);
}

export function notFound(id: string): ArmError {
  return new ArmError(404, 'ResourceNotFound', `The Resource '${id}' was not found.`);
}

/** Runs `work`, and answers with its refusal, if any. */
export function refusalOf(work: () => void): ArmError | undefined {
  try {
    work();
    return undefined;
  } catch (error) {
    if (error instanceof ArmError) return error;
    throw error;
  }
}
