import { useQuery } from '@tanstack/react-query';
import { HardDrive } from 'lucide-react';
import { useState } from 'react';
import type { KeptDiskView } from '../../client/index.ts';
import { Fates } from '../actions/fates.tsx';
import { useAgreedPlan } from '../data/agreed-plan.ts';
import { api } from '../data/api.ts';
import { once } from '../data/idempotency.ts';
import { keptDisksQuery } from '../data/queries.ts';
import { holds, useMe } from '../session/me.ts';
import { useFollow } from '../shell/following.tsx';
import { Status } from '../ui/badge.tsx';
import { Confirmation, isConfirmation, isConfirmed } from '../ui/confirmation.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { useDialogDraft } from '../ui/drafts.tsx';
import { Form } from '../ui/form.tsx';
import { Page } from '../ui/layout.tsx';
import { Menu, type MenuItem } from '../ui/menu.tsx';
import { Paged } from '../ui/pager.tsx';
import { ApprovalNote } from '../ui/plan.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Table } from '../ui/table.tsx';
import { Relative } from '../ui/time.tsx';
import { AttachDialog } from './attach-disk.tsx';
import { diskSizeText } from '../../model/wording.ts';

export function DisksPage() {
  const me = useMe();
  const [asking, ask] = useState<{ disk: KeptDiskView; Asker: typeof DeleteDialog }>();
  const menuFor = (disk: KeptDiskView): MenuItem[] =>
    disk.status === 'available' && holds(me, 'operator', disk.team)
      ? [
          { text: 'Attach to a machine', choose: () => ask({ disk, Asker: AttachDialog }) },
          { text: 'Delete', isDangerous: true, choose: () => ask({ disk, Asker: DeleteDialog }) },
        ]
      : [];

  return (
    <Page
      title="Kept disks"
      lead="Disks that have outlived their machines, with their data. They count towards the team’s quota."
    >
      <Loaded query={useQuery(keptDisksQuery)}>
        {(disks) =>
          disks.length === 0 ? (
            <Empty icon={HardDrive} title="No kept disks">
              <p>A disk comes here when it is detached, or is marked keep and its machine is destroyed.</p>
            </Empty>
          ) : (
            <div className="card flush">
              <Paged items={disks} size={50} of="disks">
                {(rows) => (
                  <Table
                    label="Kept disks"
                    rows={rows}
                    keyOf={({ id }) => id}
                    columns={[
                      { title: 'Disk', role: 'lead', cell: ({ name }) => name },
                      { title: 'Size', cell: ({ sizeGb }) => diskSizeText(sizeGb) },
                      { title: 'Status', cell: ({ status }) => <Status is={status} /> },
                      {
                        title: 'From',
                        cell: ({ deployment, machine }) =>
                          machine ? `${deployment} / ${machine}` : deployment,
                      },
                      { title: 'Where', cell: ({ endpoint, placement }) => `${endpoint}, in ${placement}` },
                      { title: 'Kept', cell: ({ keptAt }) => <Relative at={keptAt} /> },
                      {
                        title: 'Actions',
                        role: 'controls',
                        cell: (disk) => (
                          <Menu
                            look="quiet"
                            label={`Actions on the disk ${disk.name}`}
                            items={menuFor(disk)}
                          />
                        ),
                      },
                    ]}
                  />
                )}
              </Paged>
            </div>
          )
        }
      </Loaded>
      {asking && <asking.Asker disk={asking.disk} close={() => ask(undefined)} />}
    </Page>
  );
}

function DeleteDialog({
  disk: { id, name, deployment, team },
  close,
}: {
  disk: KeptDiskView;
  close: () => void;
}) {
  const { values, bind } = useDialogDraft(`delete ${id}`, {}, isConfirmation);
  const follow = useFollow();
  const { plan, isShown, sendBound } = useAgreedPlan(id, () => api.planDeleteKeptDisk(id));
  async function submit() {
    const send = (planId?: string) =>
      once(id, 'delete', (idempotencyKey) => api.deleteKeptDisk(id, { idempotencyKey, planId }));
    follow(await sendBound(send));
    close();
  }
  return (
    <Dialog title={`Delete disk: ${name}`} close={close}>
      <Form
        submit={submit}
        submitText="Delete disk"
        cancel={close}
        isDangerous
        isReady={isShown && isConfirmed(name, values)}
      >
        <p className="muted">The disk came from {deployment}. Deleting it cannot be undone.</p>
        <Loaded query={plan}>{(shown) => <Fates plan={shown} />}</Loaded>
        {plan.data?.needsApproval && <ApprovalNote team={team} />}
        <Confirmation name={name} bind={bind} />
      </Form>
    </Dialog>
  );
}
