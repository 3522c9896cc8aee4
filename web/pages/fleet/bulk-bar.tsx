import { CalendarPlus, Layers, Play, Power, X } from 'lucide-react';
import { useState } from 'react';
import type { Deployment } from '../../../client/index.ts';
import { Button } from '../../ui/button.tsx';
import { titleOf } from '../../words/names.ts';
import { type Bulk, BulkDialog } from './bulk-dialog.tsx';
import { RolloutDialog } from './rollout-dialog.tsx';
import type { Selection } from './ticks.ts';

const offers = [
  { action: 'power-on', icon: Play },
  { action: 'power-off', icon: Power },
  { action: 'extend-lease', icon: CalendarPlus },
] as const;

interface Props extends Selection {
  selectable: Deployment[];
  /** The list has pages that have not been read. */
  hasMore: boolean;
  /** The rows are about to be replaced or added to, so nothing is begun on them. */
  isChanging: boolean;
  selectAll: () => Promise<void>;
}

export function BulkBar({ selectable, hasMore, isChanging, selectAll, ticked, setTicked }: Props) {
  const [bulk, setBulk] = useState<Bulk>();
  const [toRollOut, setToRollOut] = useState<Deployment[]>();
  const selected = selectable.filter(({ id }) => ticked.has(id));
  // Ticks that have been used would otherwise join the next row that is ticked.
  const untick = () => setTicked(new Set());
  return (
    <>
      {selected.length > 0 && (
        <section className="bulk-bar" aria-label="Selection">
          <strong>{selected.length} selected</strong>
          {(hasMore || selected.length < selectable.length) && (
            // The list itself says if a page could not be read.
            <Button
              look="quiet"
              disabled={isChanging}
              onClick={() => void selectAll().catch(() => undefined)}
            >
              Select all {hasMore ? 'pages' : selectable.length}
            </Button>
          )}
          <Button look="quiet" icon={X} label="Clear the selection" onClick={() => setTicked(new Set())} />
          <div className="buttons">
            {offers.map(({ action, icon }) => (
              <Button
                key={action}
                icon={icon}
                disabled={isChanging || !selected.some(({ actions }) => actions.includes(action))}
                onClick={() => setBulk({ action, selected })}
              >
                {titleOf(action)}
              </Button>
            ))}
            <Button icon={Layers} disabled={isChanging} onClick={() => setToRollOut(selected)}>
              Roll out
            </Button>
          </div>
        </section>
      )}
      {bulk && <BulkDialog bulk={bulk} onAccepted={untick} close={() => setBulk(undefined)} />}
      {toRollOut && <RolloutDialog selected={toRollOut} close={() => setToRollOut(undefined)} />}
    </>
  );
}
