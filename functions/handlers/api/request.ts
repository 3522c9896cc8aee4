import type { APIGatewayProxyEventV2 } from 'aws-lambda';
import * as z from 'zod';
import { Flag, Text, wholeNumber } from '../../../model/fields.ts';
import { Override } from '../../../model/pause.ts';
import { invalidInput, Refusal } from '../../../model/problem.ts';
import { validate } from '../../../model/validate.ts';
import type { Ports, Services } from '../../lifecycle/services.ts';
import { type Caller, callerOf } from './caller.ts';

/** Room for the largest template and its parameters, within the 6 MB that Lambda takes. */
export const LARGEST_BODY_BYTES = 5 * 1024 * 1024;
const LARGEST_BODY_WITHOUT_TEMPLATE_BYTES = 256 * 1024;

export const tooLarge = () =>
  new Refusal('too-large', 'The body is larger than the limit of 256 KiB, or 5 MiB with a template.');

export const overrideQuery = { override: Override.optional() };

const OverrideQuery = z.object(overrideQuery);

export const changeQuery = { dryRun: Flag.default(false), ...overrideQuery };

/** A DELETE need not have a body. */
export const deletionQuery = { ...changeQuery, planId: Text.optional() };

export const pagingQuery = {
  limit: wholeNumber(1, 200).default(100),
  cursor: z.string().max(400).optional(),
};

/** One API request, read through schemas. */
export class ApiRequest {
  readonly caller: Caller;
  /** With the caller's rights, so that no route can forget to check the team. */
  readonly services: Services;

  constructor(
    services: Ports,
    private readonly event: APIGatewayProxyEventV2,
  ) {
    const { authorizer } = event.requestContext as { authorizer?: unknown };
    this.caller = callerOf(authorizer, services.config, event.headers.authorization);
    const { override } = validate(OverrideQuery, this.parameters);
    this.services = { ...services, rights: this.caller, override };
  }

  /** `what` follows "Only an administrator may". */
  requireAdmin(what: string): void {
    const { name, isAdmin } = this.caller;
    if (!isAdmin)
      throw new Refusal(
        'forbidden',
        `Only an administrator may ${what}, and ${name} is not among the configuration’s admins.`,
      );
  }

  param(name: 'name' | 'id'): string {
    const value = this.event.pathParameters?.[name] ?? '';
    // The records of kept disks have such names, and are reached only through /disks.
    if (value.includes(':')) throw new Refusal('not-found', `Nothing is called "${value.slice(0, 80)}".`);
    return value;
  }

  /** The name of a deployment, or the `disk:<id>` that a kept disk's operations and events carry. */
  get anyName(): string {
    return this.event.pathParameters?.name?.replace(/%3a/i, ':') ?? '';
  }

  /** What makes this request the same as an earlier one, if it has an Idempotency-Key. */
  get identity(): string[] | undefined {
    const key = this.event.headers['idempotency-key'];
    return key ? ['api', this.caller.principal, key] : undefined;
  }

  /** An entity tag comes in quotes. `*` asks for nothing that is not checked anyway. */
  get ifMatch(): string | undefined {
    const tag = this.event.headers['if-match']?.replace(/^"(.*)"$/, '$1');
    return tag === '*' ? undefined : tag;
  }

  /** An unknown parameter is refused: a misspelt `dryRun` must not destroy anything. */
  query<Shape extends z.ZodRawShape>(shape: Shape): z.output<z.ZodObject<Shape>> {
    // A client that is overriding a freeze says so with every change, even one that no freeze refuses.
    const { override, ...parameters } = this.parameters;
    return validate(z.strictObject(shape), parameters);
  }

  private get parameters(): Record<string, unknown> {
    // The gateway's parsed form joins repeated values with commas, which a tag may contain.
    const parameters = new URLSearchParams(this.event.rawQueryString);
    const entries = [...new Set(parameters.keys())].map((key): [string, unknown] => {
      const values = parameters.getAll(key);
      return [key, values.length === 1 ? values[0] : values];
    });
    return Object.fromEntries(entries);
  }

  body<Schema extends z.ZodType>(schema: Schema): z.output<Schema> {
    return bodyOf(this.event, schema);
  }
}

export function bodyOf<Schema extends z.ZodType>(
  event: APIGatewayProxyEventV2,
  schema: Schema,
): z.output<Schema> {
  const { body = '', isBase64Encoded } = event;
  const bytes = Buffer.from(body, isBase64Encoded ? 'base64' : 'utf8');
  const most = bytes.includes('"template"') ? LARGEST_BODY_BYTES : LARGEST_BODY_WITHOUT_TEMPLATE_BYTES;
  if (bytes.length > most) throw tooLarge();
  return validate(schema, parseBody(new TextDecoder().decode(bytes)));
}

function parseBody(text: string): unknown {
  if (text.trim() === '') return {};
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser's message can quote the body, which may hold a password.
    const position = /at position \d+/.exec((error as Error).message)?.[0];
    throw invalidInput({ path: '', message: `The body is not valid JSON${position ? ` ${position}` : ''}.` });
  }
}
