import { type Sessions, TryLater } from '../../lifecycle/ports/adapter.ts';
import { type Http, type HttpRequest, parseJson, Throttled } from '../http.ts';
import { inSession } from '../in-session.ts';
import type { WireResponse } from '../transport.ts';
import { codesIn, explain } from './errors.ts';
import { type AzureEndpoint, logInTo } from './login.ts';

const SHORTEST_THROTTLE_SECONDS = 10;
const READS_IN_RESERVE = 50;
/** Azure allows 25 reads a second. */
const MS_TO_EARN_A_READ = 40;

/** The account's and the whole subscription's. Compute's answers may have only the second. */
const READ_ALLOWANCES = [
  'x-ms-ratelimit-remaining-subscription-reads',
  'x-ms-ratelimit-remaining-subscription-global-reads',
];

/** Compute says what is left in each bucket, as in `Microsoft.Compute/LowCostGetResource;0`. */
function isOneResourcesLimit({ headers }: WireResponse): boolean {
  const empty = [...(headers['x-ms-ratelimit-remaining-resource'] ?? '').matchAll(/(\w+);0\b/g)];
  return empty.length > 0 && empty.every(([, bucket]) => bucket?.endsWith('Resource'));
}

/** Gets a request to Azure: with a token, and not while the endpoint has asked for fewer. */
export class Connection {
  private throttledFor?: Promise<number>;

  constructor(
    private readonly http: Http,
    private readonly sessions: Sessions,
    private readonly endpoint: AzureEndpoint,
  ) {}

  async send(request: HttpRequest, through = this.http): Promise<WireResponse> {
    const seconds = await (this.throttledFor ??= this.sessions.throttledFor());
    if (seconds > 0) throw this.slowDown(seconds);
    try {
      const response = await this.withToken(request, through);
      await this.pace(response);
      return response;
    } catch (error) {
      throw error instanceof Throttled ? await this.heed(error) : error;
    }
  }

  /** A look starts over after a 429, so one that takes more reads than Azure allows at once would never end. */
  private async pace({ headers }: WireResponse): Promise<void> {
    const left = READ_ALLOWANCES.map((header) => Number(headers[header] ?? Infinity));
    const shortfall = READS_IN_RESERVE - Math.min(...left);
    if (shortfall > 0) await this.http.pause(shortfall * MS_TO_EARN_A_READ);
  }

  /** Where the limit is the subscription's, every operation has to wait, not only the one that was told to. */
  private async heed({ response, retryAfterSeconds }: Throttled): Promise<TryLater> {
    const answer = parseJson(response.body);
    if (codesIn(answer).includes('RetryableErrorDueToAnotherOperation'))
      return new TryLater('busy', explain(answer), retryAfterSeconds);

    const seconds = retryAfterSeconds || SHORTEST_THROTTLE_SECONDS;
    if (isOneResourcesLimit(response))
      return new TryLater(
        'busy',
        `${this.endpoint.url} asks for fewer requests about one resource.`,
        seconds,
      );
    this.throttledFor = Promise.resolve(seconds);
    await this.sessions.throttle(seconds);
    return this.slowDown(seconds);
  }

  private slowDown(seconds: number): TryLater {
    return new TryLater('busy', `${this.endpoint.url} asks for fewer requests.`, seconds);
  }

  private withToken(request: HttpRequest, through: Http): Promise<WireResponse> {
    return inSession(this.http, this.sessions, {
      logIn: logInTo(this.http, this.endpoint),
      send: (token) =>
        through.send({
          ...request,
          headers: { ...request.headers, Accept: 'application/json', Authorization: `Bearer ${token}` },
        }),
      explain: ({ body }) => explain(parseJson(body)),
    });
  }
}
