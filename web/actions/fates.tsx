import { Archive, Trash2 } from 'lucide-react';
import type { Deployment, Plan, PlannedChange } from '../../client/index.ts';
import { SOMEONE_ELSES } from '../../model/wording.ts';

/** What a deletion's plan deletes, and what it keeps. The deployment, if it is at hand, adds where each disk is. */
export function Fates({ plan: { changes }, of }: { plan: Plan; of?: Deployment }) {
  const { machines = [], looseDisks = [] } = of ?? {};
  const disks = [...machines.flatMap((machine) => machine.disks), ...looseDisks];
  function describe({ target, field, from, to, note }: PlannedChange) {
    const disk = disks.find(({ platformId }) => platformId === from);
    const holder = machines.length > 1 && machines.find((machine) => disk && machine.disks.includes(disk));
    // The plan's own note has the size of a disk that goes.
    const kind = disk && to === 'kept' ? `${disk.sizeGb} GB disk` : field === 'other' ? 'resource' : field;
    const rest = note?.replace(SOMEONE_ELSES, '').trim();
    const about = kind + (holder ? ` of ${holder.name}` : '') + (rest ? `. ${rest}` : '');
    return { name: target, about, isStranger: note?.includes(SOMEONE_ELSES) };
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
            {items.map(({ name, about, isStranger }, index) => (
              <li key={index}>
                <strong>{name}</strong> · {about}
                {isStranger && <strong className="toned danger"> {SOMEONE_ELSES}</strong>}
              </li>
            ))}
            {items.length === 0 && <li>{none}</li>}
          </ul>
        </section>
      ))}
    </div>
  );
}
