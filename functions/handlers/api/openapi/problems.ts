// The errors that a route can answer with, by status.
import { problem, type ProblemCode, problemStatuses } from '../../../../model/problem.ts';
import { type Description, type Header, platformFailures } from '../route.ts';
import { named } from './json-schemas.ts';

const atAdmission: ProblemCode[] = [
  'not-found',
  'protected',
  'wrong-state',
  'not-on-offer',
  'needs-consent',
  'plan-changed',
  'disk-taken',
  'missing',
  'machine-parked',
  'queue-full',
  'quota-exceeded',
  'unsupported',
  'lease-limit',
  ...platformFailures,
];

const ofHeader: Record<Header, ProblemCode> = {
  'Idempotency-Key': 'idempotency-key-reused',
  'If-Match': 'precondition-failed',
};

function codesOf(route: Description, headers: Header[]): ProblemCode[] {
  const { method, path, query, body, gives, accepts, isOpen, refuses = [] } = route;
  const implied: [unknown, ProblemCode[]][] = [
    [query ?? method !== 'GET', ['invalid-input']],
    [!isOpen, ['unauthenticated', 'forbidden', 'newer-format', 'provider-unavailable']],
    [path.includes('{'), ['not-found']],
    [body, ['too-large']],
    [gives === 'accepted' && !accepts && query?.dryRun, atAdmission],
    [query?.override && !accepts, ['frozen']],
  ];
  return [
    ...new Set<ProblemCode>([
      ...implied.flatMap(([applies, codes]) => (applies ? codes : [])),
      ...headers.map((header) => ofHeader[header]),
      ...refuses,
      'internal',
    ]),
  ];
}

export function problemsOf(route: Description, headers: Header[]) {
  const codes = codesOf(route, headers);
  const responses: Partial<Record<number, object>> = {};
  for (const code of codes) {
    const status = problemStatuses[code];
    const alike = codes.filter((other) => problemStatuses[other] === status).map((other) => `\`${other}\``);
    responses[status] ??= {
      description: `A problem, with a code such as ${alike.join(', ')}.`,
      content: {
        'application/problem+json': {
          schema: named('Problem'),
          example: problem(code, 'What happened, in words that can change.'),
        },
      },
    };
  }
  return responses;
}
