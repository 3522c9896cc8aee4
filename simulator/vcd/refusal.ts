/** An `Error` element: the answer to a request, or, when thrown by a task's work, how the task ends. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export function refuse(status: number, code: string, message: string): never {
  throw new Refusal(status, code, message);
}

export function badRequest(message: string): never {
  refuse(400, 'BAD_REQUEST', message);
}

export function fail(message: string): never {
  refuse(500, 'INTERNAL_SERVER_ERROR', message);
}

/** The one answer for what is gone, what never was, and what the caller may not see. */
export function noAccess(what: string): never {
  refuse(403, 'ACCESS_TO_RESOURCE_IS_FORBIDDEN', `No access to entity "(com.vmware.vcloud.entity.${what})".`);
}
