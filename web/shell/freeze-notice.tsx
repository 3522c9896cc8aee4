import { useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { Pause } from '../../client/index.ts';
import { pauseScope } from '../../client/wording.ts';
import { api } from '../data/api.ts';
import { useNow } from '../data/clock.ts';
import { pausesQuery } from '../data/queries.ts';
import { isBooked } from '../pages/admin/freezes.tsx';
import { useMe } from '../session/me.ts';
import { Button } from '../ui/button.tsx';
import { Note } from '../ui/note.tsx';
import { QuestionDialog } from '../ui/question.tsx';
import { textIn } from '../ui/typed.ts';
import { DAY_MS, momentText } from '../words/time.ts';

const ANNOUNCED_AHEAD_MS = 7 * DAY_MS;

function headlineOf(freeze: Pause, now: number): string {
  const when = isBooked(freeze, now) ? `will be frozen from ${momentText(freeze.since, now)}` : 'are frozen';
  const end = freeze.until ? ` until ${momentText(freeze.until, now)}` : '';
  return `Changes to ${pauseScope(freeze)} ${when}${end}`;
}

/** Above every page: the freezes that are in force or begin within a week. */
export function FreezeNotice() {
  const now = useNow();
  const freezes = (useQuery(pausesQuery).data ?? []).filter(
    ({ freeze, since }) => freeze && Date.parse(since) < now + ANNOUNCED_AHEAD_MS,
  );
  const inForce = freezes.filter((freeze) => !isBooked(freeze, now));
  const { isAdmin } = useMe();
  if (freezes.length === 0) return null;
  return (
    <section className="stack freezes" aria-label="Freezes">
      {freezes.map((freeze, index) => (
        <Note
          key={index}
          tone={inForce.includes(freeze) ? 'warning' : 'neutral'}
          title={headlineOf(freeze, now)}
          // The key ends an override when another freeze begins.
          actions={
            isAdmin && freeze === inForce[0] && <Override key={inForce.map(({ since }) => since).join()} />
          }
        >
          {[freeze.actor, freeze.reason].filter(Boolean).join(': ')}
        </Note>
      ))}
    </section>
  );
}

/** It lasts while it is drawn, so no longer than the freeze or the tab. */
function Override() {
  const [reason, setReason] = useState<string>();
  const [isAsking, setIsAsking] = useState(false);
  useEffect(() => {
    api.override = reason;
    return () => {
      api.override = undefined;
    };
  }, [reason]);
  return (
    <>
      {reason ? (
        <Button look="danger" onClick={() => setReason(undefined)}>
          Stop overriding
        </Button>
      ) : (
        <Button onClick={() => setIsAsking(true)}>Override</Button>
      )}
      {isAsking && (
        <QuestionDialog
          close={() => setIsAsking(false)}
          question={{
            verb: 'Override the freeze',
            explanation:
              'Your changes from this tab then go ahead. The history of each deployment that you change records your reason.',
            fields: [{ path: 'reason', label: 'Reason', isRequired: true }],
            send: (typed) => setReason(textIn(typed.reason)),
          }}
        />
      )}
    </>
  );
}
