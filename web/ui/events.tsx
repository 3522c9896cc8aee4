import { Link } from 'wouter';
import type { Event } from '../../client/index.ts';
import { pages } from '../../model/web-console.ts';
import { eventText } from '../words/sentences.ts';
import type { Tone } from './badge.tsx';
import { Paged } from './pager.tsx';
import { Moment, Prose } from './time.tsx';

function toneOf({ type }: Event): Tone {
  if (/failed|rejected|declined|expired|missing/.test(type)) return 'danger';
  if (/warning|held|overdue|found|stale|awaiting/.test(type)) return 'warning';
  return /succeeded|extended|approved|cleared/.test(type) ? 'good' : 'neutral';
}

export function Events({ events, linksOperations }: { events: Event[]; linksOperations?: boolean }) {
  if (events.length === 0) return <p className="muted">Nothing has happened yet.</p>;
  return (
    <Paged items={events} size={8} of="events">
      {(shown) => (
        <ol className="events">
          {shown.map((event) => (
            <li key={event.id} className={toneOf(event)}>
              <p>
                <Prose text={eventText(event)} remedy={event.remedy} />{' '}
                {event.reason && (
                  <q>
                    <Prose text={event.reason} />
                  </q>
                )}
              </p>
              <p className="muted small">
                <Moment at={event.at} />
                {event.actor && ` · ${event.actor}`}
                {linksOperations && event.operationId && (
                  <>
                    {' · '}
                    <Link href={pages.operation(event.operationId)}>Operation</Link>
                  </>
                )}
              </p>
            </li>
          ))}
        </ol>
      )}
    </Paged>
  );
}
