// Which endpoint each line of a file is about.
import { wrongRows } from '../../files/sheet.ts';
import type { Wish } from '../../files/wish.ts';
import type { EndpointSummary } from '../../model/api.ts';
import { suggest } from '../../model/wording.ts';
import { UsageError } from '../exit.ts';
import type { Session } from '../session.ts';

function findIn(endpoints: EndpointSummary[], name: string): EndpointSummary | undefined {
  return (
    endpoints.find((endpoint) => endpoint.name === name) ??
    endpoints.find((endpoint) => endpoint.name.toLowerCase() === name.toLowerCase())
  );
}

export function noSuchEndpoint(endpoints: EndpointSummary[], name: string): string {
  return `There is no endpoint "${name}". ${suggest(
    name,
    endpoints.map((other) => other.name),
  )}`;
}

export async function requireEndpoint({ client }: Session, name: string): Promise<EndpointSummary> {
  const endpoints = await client.endpoints();
  const endpoint = findIn(endpoints, name);
  if (endpoint) return endpoint;
  throw new UsageError(noSuchEndpoint(endpoints, name));
}

/** `only` is for the lines that name none, and rules out those that name another. */
export async function withEndpoints(session: Session, wishes: Wish[], only: string | undefined) {
  const chosen = only === undefined ? undefined : await requireEndpoint(session, only);
  const endpoints = await session.client.endpoints();
  const flaws: string[] = [];
  const located = wishes.flatMap((wish) => {
    const endpoint = wish.endpoint ? findIn(endpoints, wish.endpoint) : chosen;
    if (endpoint) {
      const isElsewhere = chosen && chosen.name !== endpoint.name;
      return { endpoint, wish: isElsewhere ? { ...wish, skip: `The row is not for ${chosen.name}.` } : wish };
    }
    const message = wish.endpoint
      ? noSuchEndpoint(endpoints, wish.endpoint)
      : 'Say which endpoint has it, or give --endpoint.';
    if (!wish.row)
      throw new UsageError(wish.endpoint ? message : 'Give --endpoint, to say which endpoint has them.');
    flaws.push(`${wish.row.cellOf('endpoint')}: ${message}`);
    return [];
  });
  if (flaws.length > 0) throw wrongRows(flaws);
  return located;
}
