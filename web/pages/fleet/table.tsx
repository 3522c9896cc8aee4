import { Link } from 'wouter';
import type { Deployment } from '../../../client/index.ts';
import { pages } from '../../../model/web-console.ts';
import { isBusy } from '../../data/queries.ts';
import { Badge, Status, Tags } from '../../ui/badge.tsx';
import { Power } from '../../ui/power.tsx';
import { type Column, Table } from '../../ui/table.tsx';
import { Prose } from '../../ui/time.tsx';
import { phraseOf, titleOf } from '../../words/names.ts';
import { dueText, momentText, relativeText, spanText } from '../../words/time.ts';
import { concernWords, endsSoon, isGone } from '../concerns.ts';
import type { Selection } from './ticks.ts';

interface RowProps {
  of: Deployment;
  now: number;
}

export function FleetTable({
  rows,
  now,
  selection,
}: {
  rows: Deployment[];
  now: number;
  selection?: Selection;
}) {
  return (
    <Table
      label="Deployments"
      rows={rows}
      keyOf={({ id }) => id}
      columns={[
        selection ? tickColumn(rows, selection) : false,
        { title: 'Deployment', role: 'lead', cell: (row) => <Identity of={row} /> },
        { title: 'State', cell: (row) => <State of={row} /> },
        { title: 'Power', cell: (row) => <PowerAndWhy of={row} /> },
        { title: 'Time left', cell: (row) => <TimeLeft of={row} now={now} /> },
        { title: 'Next', cell: (row) => <Next of={row} now={now} /> },
      ]}
    />
  );
}

function tickColumn(rows: Deployment[], { ticked, setTicked }: Selection): Column<Deployment> {
  function box(label: string, covered: Deployment[]) {
    const ids = covered.filter(({ actions }) => actions.length > 0).map(({ id }) => id);
    const areAll = ids.length > 0 && ids.every((id) => ticked.has(id));
    const toggle = () =>
      setTicked(new Set(areAll ? [...ticked].filter((id) => !ids.includes(id)) : [...ticked, ...ids]));
    return (
      <input
        type="checkbox"
        aria-label={label}
        checked={areAll}
        disabled={ids.length === 0}
        onChange={toggle}
      />
    );
  }
  return {
    title: 'Select',
    role: 'check',
    head: box('Select this page', rows),
    cell: (row) => box(`Select ${row.name}`, [row]),
  };
}

function Identity({ of: { name, endpoint, owner, tags, matched = [] } }: { of: Deployment }) {
  const found = matched.filter(({ field }) => field !== 'name');
  return (
    <>
      <Link href={pages.deployment(name)}>{name}</Link>
      <div className="inline muted small">
        {endpoint} · {owner} <Tags tags={Object.fromEntries(Object.entries(tags).slice(0, 3))} />
      </div>
      {found.map(({ field, value, machine }) => (
        <p key={`${field} ${machine}`} className="small">
          {phraseOf(field)} <mark>{value}</mark> {machine && `of ${machine}`}
        </p>
      ))}
    </>
  );
}

function State({ of: deployment }: { of: Deployment }) {
  const { status } = deployment;
  const concerns = deployment.concerns.map((concern) => concernWords[concern]);
  const isChanging = status === 'creating' || status === 'destroying';
  return (
    <span className="inline">
      {isBusy(deployment) ? (
        <Status is={isChanging ? status : 'working'} />
      ) : (
        concerns.length === 0 && <Status is={status} />
      )}
      {concerns.map(({ text, tone }) => (
        <Badge key={text} tone={tone}>
          {text}
        </Badge>
      ))}
    </span>
  );
}

function PowerAndWhy({ of: { machines, whyOff } }: { of: Deployment }) {
  return (
    <div>
      <Power machines={machines} />
      {whyOff && (
        <p className="muted small aside">
          <Prose text={whyOff} />
        </p>
      )}
    </div>
  );
}

function TimeLeft({ of: deployment, now }: RowProps) {
  const { expiresAt, platformExpiresAt } = deployment.lease;
  if (isGone(deployment)) return <span className="muted">None</span>;
  if (platformExpiresAt && Date.parse(platformExpiresAt) <= now)
    return (
      <div>
        <span className="toned danger">Platform’s lease ended</span>
        <p className="muted small">{momentText(platformExpiresAt, now)}</p>
      </div>
    );
  if (deployment.status === 'recycled') return <span className="muted">Recycled</span>;
  if (!expiresAt) return <span className="muted">No lease</span>;
  const left = Date.parse(expiresAt) - now;
  const tone = left <= 0 ? 'danger' : endsSoon(deployment) ? 'warning' : undefined;
  return (
    <div>
      <span className={tone && `toned ${tone}`}>
        {left > 0 ? spanText(left) : `Ended ${relativeText(expiresAt, now)}`}
      </span>
      <p className="muted small">{momentText(expiresAt, now)}</p>
    </div>
  );
}

function Next({ of: { next, paused, lease }, now }: RowProps) {
  if (!next)
    return (
      <span className="muted" title={lease.heldBecause ?? undefined}>
        {paused ? 'Paused' : lease.heldBecause ? 'Destroy is held' : 'Nothing planned'}
      </span>
    );
  return (
    <div title={next.reason}>
      <span className={next.action === 'destroy' ? 'toned danger' : undefined}>
        {next.at === lease.expiresAt ? 'Expire' : titleOf(next.action)}
      </span>
      <p className="muted small">{dueText(next.at, now)}</p>
    </div>
  );
}
