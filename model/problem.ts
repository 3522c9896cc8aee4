import * as z from 'zod';
import { type Consent, Remedy } from './remedy.ts';

/** Every code that Tenure answers with, and its HTTP status. Programs depend on these. */
export const problemStatuses = {
  'invalid-input': 400,
  unauthenticated: 401,
  forbidden: 403,
  'not-found': 404,
  'method-not-allowed': 405,
  'name-taken': 409,
  'already-managed': 409,
  protected: 409,
  'wrong-state': 409,
  'not-on-offer': 409,
  'needs-consent': 409,
  'plan-changed': 409,
  'disk-taken': 409,
  missing: 409,
  'machine-parked': 409,
  frozen: 409,
  'hook-refused': 409,
  'queue-full': 409,
  'quota-exceeded': 409,
  cancelled: 409,
  superseded: 409,
  'approval-rejected': 409,
  'approval-lapsed': 409,
  'prerequisite-failed': 409,
  resolved: 409,
  'precondition-failed': 412,
  'too-large': 413,
  unsupported: 422,
  'lease-limit': 422,
  'idempotency-key-reused': 422,
  internal: 500,
  stalled: 500,
  'newer-format': 500,
  'endpoint-misconfigured': 502,
  'login-refused': 502,
  'platform-refused': 502,
  'platform-failed': 502,
  'hook-failed': 502,
  'no-effect': 502,
  'outcome-unknown': 502,
  'left-behind': 502,
  'endpoint-unavailable': 503,
  'provider-unavailable': 503,
  'timed-out': 504,
} as const;
export type ProblemCode = keyof typeof problemStatuses;

const FieldError = z.object({ path: z.string(), message: z.string() });
export type FieldError = z.infer<typeof FieldError>;

/** An error as RFC 9457 describes it. */
export const Problem = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.enum(Object.keys(problemStatuses) as ProblemCode[]),
  detail: z.string(),
  errors: z.array(FieldError).optional(),
  remedy: Remedy.optional(),
});
export type Problem = z.infer<typeof Problem>;

type Particulars = Pick<Problem, 'errors' | 'remedy'>;

export function problem(code: ProblemCode, detail: string, { errors, remedy }: Particulars = {}): Problem {
  const title = code.charAt(0).toUpperCase() + code.slice(1).replaceAll('-', ' ');
  const type = `urn:tenure:problem:${code}`;
  return {
    type,
    title,
    status: problemStatuses[code],
    code,
    detail,
    ...(errors && { errors }),
    ...(remedy && { remedy }),
  };
}

/** Asking again will not help until something is changed. The detail says what. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
  readonly problem: Problem;

  constructor(code: ProblemCode, detail: string, particulars?: Particulars) {
    super(detail);
    this.problem = problem(code, detail, particulars);
  }

  static from({ code, detail, errors, remedy }: Problem): Refusal {
    return new Refusal(code, detail, { errors, remedy });
  }
}

/** The request could lose data or restart a machine, and lacks the field that allows it. */
export class NeedsConsent extends Refusal {
  constructor(
    /** What could happen. */
    readonly risk: string,
    field: Consent,
  ) {
    super('needs-consent', risk, {
      remedy: { kind: 'consent', params: { field } },
    });
  }
}

const MOST_FIELD_ERRORS = 20;

export function invalidInput(...errors: FieldError[]): Refusal {
  return invalidFields(errors);
}

export function invalidFields(errors: FieldError[], remedy?: Remedy): Refusal {
  const shown = errors.slice(0, MOST_FIELD_ERRORS);
  const lines = shown.map(({ path, message }) => (path ? `${path}: ${message}` : message));
  if (errors.length > shown.length) lines.push(`And ${errors.length - shown.length} more.`);
  return new Refusal('invalid-input', lines.join('\n'), { errors: shown, remedy });
}

export function messageOf(error: unknown): string {
  return typeof error === 'object' && error !== null && 'message' in error
    ? String(error.message)
    : String(error);
}

export function remedyOf(error: unknown): Remedy | undefined {
  return error instanceof Refusal ? error.problem.remedy : undefined;
}
