import { ArrowRight } from 'lucide-react';
import { costChangeText } from '../../client/cost.ts';
import type { Plan, PlannedChange } from '../../client/index.ts';
import { hooksText, plannedText, valueText } from '../../client/wording.ts';
import { amountText } from '../../model/wording.ts';
import { fieldText } from '../words/names.ts';
import { Badge } from './badge.tsx';
import { Note } from './note.tsx';
import { Paged } from './pager.tsx';
import { Prose } from './time.tsx';

export function PlanList({ plan: { changes, hooks, cost } }: { plan: Plan }) {
  if (changes.length === 0) return <p className="muted">Nothing would change.</p>;
  // A loss must not be on a page that nobody turns to.
  const lossesFirst = [...changes.filter(({ losesData }) => losesData), ...changes];
  return (
    <>
      <Paged items={[...new Set(lossesFirst.map(({ target }) => target))]} size={10} of="changes">
        {(targets) => (
          <ul className="plan" aria-label="Plan">
            {targets.map((target) => (
              <li key={target}>
                <strong>{target}</strong>
                <div>
                  {changes
                    .filter((change) => change.target === target)
                    .map((change, index) => (
                      <Change key={index} change={change} />
                    ))}
                </div>
              </li>
            ))}
          </ul>
        )}
      </Paged>
      {cost && <p>{costChangeText(cost)}</p>}
      {hooks && <p className="muted">{hooksText(hooks)}</p>}
    </>
  );
}

export function ApprovalNote({ team, why }: { team: string; why?: string }) {
  return (
    <Note tone="info" title={`This will wait for an approver of the team ${team}.`}>
      {why}
    </Note>
  );
}

function shownText(field: string, value: PlannedChange['to']): string {
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  return typeof value === 'number' ? amountText(field, value) : plannedText(field, value);
}

function Change({
  change: { target, field, from, to, restarts, losesData, machine, note },
}: {
  change: PlannedChange;
}) {
  const isNew = from === null && (field === 'deployment' || field === 'machine');
  const isFromAnId = to === 'empty' || to === 'adopted' || to === 'at risk';
  if (isNew && !note)
    return <p>{to === target ? `A new ${field}` : `A new ${field}, from ${valueText(to)}`}</p>;
  return (
    <p className="inline">
      <span className="muted">{fieldText(field) + (machine ? ` of ${machine}` : '')}</span>
      {from !== null && to !== null && !isFromAnId && (
        <>
          <Prose text={shownText(field, from)} />
          <ArrowRight role="img" aria-hidden={false} aria-label="becomes" />
        </>
      )}
      <Prose text={to === null ? 'is deleted' : shownText(field, to)} />
      {restarts && <Badge tone="warning">Restarts</Badge>}
      {losesData && <Badge tone="danger">Loses data</Badge>}
      {note && <span className="muted">{note}</span>}
    </p>
  );
}
