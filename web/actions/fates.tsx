import { Archive, Trash2 } from 'lucide-react';
import type { Deployment, Plan, PlannedChange } from '../../client/index.ts';

/** Whether `Fates` would leave out nothing that the plan changes. A disk is detached on its way to either fate. */
export const isOnlyFates = ({ changes }: Plan) =>
  changes.every(({ to }) => to === null || to === 'kept' || to === 'detached');

/** What a deletion's plan deletes, and what it keeps. The deployment, if it is at hand, adds the size of a disk that stays. */
export function Fates({ plan: { changes }, of }: { plan: Plan; of?: Deployment }) {
  const { machines = [], looseDisks = [] } = of ?? {};
  const disks = [...machines.flatMap((machine) => machine.disks), ...looseDisks];
  function describe({ target, field, from, to, note, stranger, machine }: PlannedChange) {
    const disk = disks.find(({ platformId }) => platformId === from);
    // The plan's own note has the size of a disk that goes.
    const kind =
      disk?.sizeGb && to === 'kept' ? `${disk.sizeGb} GB disk` : field === 'other' ? 'resource' : field;
    return { name: target, what: kind + (machine ? ` of ${machine}` : ''), note, stranger };
  }
  const deleted = changes.filter(({ to }) => to === null).map(describe);
  const kept = changes.filter(({ to }) => to === 'kept').map(describe);
  const takesMachines = changes.some(({ field }) => field === 'machine' || field === 'deployment');

  return (
    <div className="fates">
      {[
        { title: 'Will be deleted', Icon: Trash2, tone: 'danger', items: deleted, none: 'Nothing' },
        {
          title: 'Will be kept',
          Icon: Archive,
          tone: 'good',
          items: kept,
          none: takesMachines ? 'Nothing' : 'All else',
        },
      ].map(({ title, Icon, tone, items, none }) => (
        <section key={title} className={items.length > 0 ? tone : 'neutral'} aria-label={title}>
          <h3 className="inline">
            <Icon /> {title}
          </h3>
          <ul>
            {items.map(({ name, what, note, stranger }, index) => (
              <li key={index}>
                <strong>{name}</strong> · {what}
                {note && <>. {stranger ? <strong className="toned danger">{note}</strong> : note}</>}
              </li>
            ))}
            {items.length === 0 && <li>{none}</li>}
          </ul>
        </section>
      ))}
    </div>
  );
}
