// Keeps one endpoint's traffic in memory for as long as someone asks for it. Nothing leaves before it is anonymized.
import type { Clock, ReadCredentials } from '../../functions/lifecycle/ports/infrastructure.ts';
import { manifestOf } from '../../functions/platforms/manifests.ts';
import type { Transport } from '../../functions/platforms/transport.ts';
import type { Endpoint } from '../../model/config.ts';
import { messageOf, Refusal } from '../../model/problem.ts';
import type { Trialled } from '../../model/survey.ts';
import { Anonymizer } from './anonymizer.ts';
import { type Change, rewriteJson } from './fields.ts';
import { entryOf, type Exchange } from './har.ts';

const LARGEST_MIB = 128;

interface Recording {
  id: string;
  endpoint: Endpoint;
  exchanges: Exchange[];
  characters: number;
}

export class Recorder {
  private recording?: Recording;

  constructor(
    private readonly clock: Pick<Clock, 'now'>,
    private readonly readCredentials: ReadCredentials,
  ) {}

  /** A recording that was never ended makes way for the new one. */
  begin(endpoint: Endpoint): string {
    this.recording = { id: crypto.randomUUID(), endpoint, exchanges: [], characters: 0 };
    return this.recording.id;
  }

  tap(endpoint: Endpoint, send: Transport): Transport {
    return async (request) => {
      const { recording } = this;
      if (recording?.endpoint.name !== endpoint.name || isFull(recording)) return send(request);
      const [startedAt, began] = [this.clock.now(), performance.now()];
      const keep = (response: Exchange['response']) => {
        recording.exchanges.push({
          startedAt,
          milliseconds: Math.round(performance.now() - began),
          request,
          response,
        });
        recording.characters +=
          (request.body?.length ?? 0) + (typeof response === 'string' ? 0 : response.body.length);
      };
      try {
        const response = await send(request);
        keep(response);
        return response;
      } catch (error) {
        keep(messageOf(error));
        throw error;
      }
    };
  }

  async end(id: string, trial?: Trialled) {
    const { recording } = this;
    if (recording?.id !== id)
      throw new Refusal(
        'wrong-state',
        'That recording is gone: another was begun, or tenure local was restarted.',
      );
    this.recording = undefined;

    const { credentials: source, ca, proxy, proxyCredentials, ...endpoint } = recording.endpoint;
    // Credentials that cannot be read have not been sent.
    const credentials = await this.readCredentials(source).catch(() => ({}));
    const write = (change: Change) => ({
      _tenure: {
        endpoint: {
          ...(rewriteJson(endpoint, change) as object),
          name: endpoint.platform,
          platform: endpoint.platform,
        },
        credentials: rewriteJson(credentials, (path, value) => change(credentialPath(path), value)),
        trial: rewriteJson(trial, change, 'trial'),
      },
      entries: recording.exchanges.map((exchange) => entryOf(exchange, change)),
    });
    const { learn, replace } = new Anonymizer(manifestOf(endpoint.platform).privacy);
    write(learn);
    const comment = isFull(recording) ? `The recording stops where it passed ${LARGEST_MIB} MiB.` : undefined;
    return { comment, ...write(replace) };
  }
}

const isFull = ({ characters }: Recording) => characters > LARGEST_MIB * 1024 * 1024;

/** All of them are secret, but a user's name has to get the stand-in that it has elsewhere. */
const credentialPath = (path: string) => (/^(username|\(field\))$/.test(path) ? path : 'credential');
