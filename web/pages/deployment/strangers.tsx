import type { Deployment } from '../../../client/index.ts';
import type { Ask } from '../../actions/offered.ts';
import { Button } from '../../ui/button.tsx';
import { Card } from '../../ui/layout.tsx';
import { Table } from '../../ui/table.tsx';
import { phraseOf } from '../../words/names.ts';

export function Strangers({ deployment, ask }: { deployment: Deployment; ask: Ask }) {
  const { strangers, actions } = deployment;
  if (strangers.length === 0) return null;
  return (
    <Card title="Added by someone else">
      <p className="muted">
        Tenure did not make this, and a destroy would delete it. No lease destroys the deployment until it is
        moved out or adopted.
      </p>
      <Table
        label="Added by someone else"
        rows={strangers}
        keyOf={({ platformId }) => platformId}
        columns={[
          { title: 'Name', role: 'lead', cell: ({ name }) => name },
          { title: 'Kind', cell: ({ kind, machine }) => phraseOf(kind) + (machine ? ` of ${machine}` : '') },
          actions.includes('accept-drift') && {
            title: 'Actions',
            role: 'controls',
            cell: (stranger) => (
              <Button
                label={`Adopt ${stranger.name}`}
                onClick={() => ask({ deployment, stranger, action: 'accept-drift' })}
              >
                Adopt
              </Button>
            ),
          },
        ]}
      />
    </Card>
  );
}
