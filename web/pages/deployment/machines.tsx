import { HardDrive } from 'lucide-react';
import type { Deployment, DiskView } from '../../../client/index.ts';
import { causeText, orderText, purposeOf } from '../../../client/wording.ts';
import { countOf, diskSizeText, memoryText } from '../../../model/wording.ts';
import { manifestOf } from '../../../functions/platforms/manifests.ts';
import type { Machine, Target } from '../../actions/intent.ts';
import { type Ask, menuFor } from '../../actions/offered.ts';
import { Badge } from '../../ui/badge.tsx';
import { Card } from '../../ui/layout.tsx';
import { Menu } from '../../ui/menu.tsx';
import { Paged } from '../../ui/pager.tsx';
import { Power } from '../../ui/power.tsx';
import { Moment } from '../../ui/time.tsx';
import { phraseOf } from '../../words/names.ts';

export function Machines({ deployment, ask }: { deployment: Deployment; ask: Ask }) {
  const { machines, looseDisks, status, platform } = deployment;
  return (
    <Card title="Machines and disks">
      {machines.length === 0 && (
        <p className="muted">
          {status === 'creating' ? 'None has been made yet.' : 'This deployment has no machines.'}
        </p>
      )}
      <Paged items={machines} size={20} of="machines">
        {(shown) =>
          shown.map((machine) => (
            <div className="machine" key={machine.platformId}>
              <div className="machine-head">
                <div>
                  <div className="inline">
                    <h3>{machine.name}</h3>
                    <Power machines={[machine]} />
                    {machine.stillAllocated && (
                      <Badge tone="warning">
                        Still {manifestOf(platform)?.billsWhileAllocated ? 'billed' : 'allocated'}
                      </Badge>
                    )}
                  </div>
                  <p className="muted">{summaryOf(machine)}</p>
                  <LastPowerChange of={machine} />
                  <Snapshots of={machine} />
                </div>
                <Menu
                  text="Actions"
                  label={`Actions on ${machine.name}`}
                  items={menuFor({ deployment, machine }, ask)}
                />
              </div>
              <Disks disks={machine.disks} on={{ deployment, machine }} ask={ask} />
            </div>
          ))
        }
      </Paged>
      {looseDisks.length > 0 && (
        <div className="machine">
          <h3 className="machine-head">On no machine</h3>
          <Disks disks={looseDisks} on={{ deployment }} ask={ask} />
        </div>
      )}
    </Card>
  );
}

function summaryOf(machine: Machine): string {
  const { size, cpus, memoryMb, addresses } = machine;
  return [
    size,
    cpus && countOf(cpus, 'CPU'),
    memoryMb && memoryText(memoryMb),
    ...addresses,
    orderText(machine),
  ]
    .filter(Boolean)
    .join(' · ');
}

function LastPowerChange({ of: { lastPowerChange: change } }: { of: Machine }) {
  if (!change) return null;
  return (
    <p className="muted small">
      {phraseOf(change.to)} since <Moment at={change.at} />, {causeText(change)}.
    </p>
  );
}

function Snapshots({ of: { snapshots } }: { of: Machine }) {
  return snapshots.map(({ name, platformId, createdAt, expiresAt }) => (
    <p className="muted small" key={platformId}>
      Snapshot “{name}”
      {createdAt && (
        <>
          , taken <Moment at={createdAt} />
        </>
      )}
      {expiresAt && (
        <>
          , expires <Moment at={expiresAt} />
        </>
      )}
      .
    </p>
  ));
}

function Disks({ disks, on, ask }: { disks: DiskView[]; on: Target; ask: Ask }) {
  return (
    <ul className="disks">
      {disks.map((disk) => (
        <li key={disk.platformId}>
          <HardDrive />
          <span className="inline">
            {disk.name} <span className="muted">{diskSizeText(disk.sizeGb)}</span>
            <Badge tone={disk.keep ? 'good' : 'neutral'}>{purposeOf(disk)}</Badge>
          </span>
          <Menu
            look="quiet"
            label={`Actions on the disk ${disk.name}`}
            items={menuFor({ ...on, disk }, ask)}
          />
        </li>
      ))}
    </ul>
  );
}
