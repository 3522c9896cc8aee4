import { Undo2 } from 'lucide-react';
import type { Deployment } from '../../../client/index.ts';
import type { Ask } from '../../actions/offered.ts';
import { Button } from '../../ui/button.tsx';
import { Card } from '../../ui/layout.tsx';
import { Moment } from '../../ui/time.tsx';

/** Takes the place of the lease while a destroy can be undone. */
export function Recycled({ deployment, ask }: { deployment: Deployment; ask: Ask }) {
  const { lease, actions } = deployment;
  return (
    <Card
      title="Recycled"
      actions={
        actions.includes('restore') && (
          <Button look="primary" icon={Undo2} onClick={() => ask({ deployment, action: 'restore' })}>
            Restore
          </Button>
        )
      }
    >
      <p>Its machines are stopped, and nothing has been deleted yet.</p>
      {lease.destroyAt && (
        <p className="toned danger">
          The deployment is destroyed for good on <Moment at={lease.destroyAt} />.
        </p>
      )}
    </Card>
  );
}
