import { type EventBridgeClient, PutEventsCommand } from '@aws-sdk/client-eventbridge';
import type { Event } from '../../model/api.ts';
import type { EventBus, Log } from '../lifecycle/ports/infrastructure.ts';

const ENTRIES_PER_REQUEST = 10;

export class EventBridgeBus implements EventBus {
  constructor(
    private readonly client: EventBridgeClient,
    private readonly name: string,
    private readonly log: Log,
  ) {}

  async publish(events: Event[]): Promise<string[]> {
    const accepted: string[] = [];
    for (let start = 0; start < events.length; start += ENTRIES_PER_REQUEST) {
      const batch = events.slice(start, start + ENTRIES_PER_REQUEST);
      const { Entries: results = [] } = await this.client.send(
        new PutEventsCommand({
          Entries: batch.map((event) => ({
            EventBusName: this.name,
            Source: 'tenure',
            DetailType: event.type,
            Detail: JSON.stringify(event),
          })),
        }),
      );
      // The request succeeds even when entries fail. Results come in the order of the entries.
      batch.forEach(({ id }, index) => {
        const result = results[index];
        if (result?.EventId && !result.ErrorCode) accepted.push(id);
        else this.log.error('The bus did not take an event', { eventId: id, code: result?.ErrorCode });
      });
    }
    return accepted;
  }
}
