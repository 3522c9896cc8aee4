// Which rows of the fleet are ticked. A tick that someone has lost sight of must not join their next action.
import { useEffect, useState } from 'react';
import { useLocation } from 'wouter';
import { pages } from '../../../model/web-console.ts';

export interface Selection {
  /** Ids of deployments. */
  ticked: Set<string>;
  setTicked: (ids: Set<string>) => void;
}

/** Outside the page, so that a look at one deployment does not undo the ticks. */
let lastTicked = new Set<string>();

/** A row that leaves the list loses its tick. `listed` is left out while the list is changing. */
export function useTicks(listed?: { id: string }[]): Selection {
  const [ticked, setTicked] = useState(lastTicked);
  const kept = listed?.filter(({ id }) => ticked.has(id));
  if (kept && kept.length < ticked.size) setTicked(new Set(kept.map(({ id }) => id)));
  useEffect(() => {
    lastTicked = ticked;
  }, [ticked]);
  return { ticked, setTicked };
}

/** Going anywhere but to a deployment ends the visit to the fleet. */
export function useUntickingOnLeaving(): void {
  const [path] = useLocation();
  useEffect(() => {
    if (path !== '/' && !path.startsWith(pages.deployment(''))) lastTicked = new Set();
  }, [path]);
}
