import type { Deployment } from '../../../client/index.ts';
import { amountText } from '../../../model/wording.ts';
import type { Ask } from '../../actions/offered.ts';
import { Button } from '../../ui/button.tsx';
import { Card } from '../../ui/layout.tsx';
import { Menu } from '../../ui/menu.tsx';
import { Table } from '../../ui/table.tsx';
import { fieldText, titleOf } from '../../words/names.ts';

export function Drift({ deployment, ask }: { deployment: Deployment; ask: Ask }) {
  if (deployment.drift.length === 0) return null;
  const settlings = (['accept-drift', 'repair-drift'] as const).filter((action) =>
    deployment.actions.includes(action),
  );
  return (
    <Card
      title="Drift"
      actions={settlings.map((action) => (
        <Button key={action} onClick={() => ask({ deployment, action })}>
          {titleOf(action)}
        </Button>
      ))}
    >
      <p className="muted">
        This was changed outside Tenure. Accepting keeps it so, and repairing puts it back.
      </p>
      <Table
        label="Drift"
        rows={deployment.drift}
        columns={[
          { title: 'Machine', role: 'lead', cell: ({ machine }) => machine },
          { title: 'What', cell: ({ field }) => fieldText(field) },
          { title: 'Wanted', cell: ({ field, wanted }) => amountText(field, wanted) },
          {
            title: 'Found',
            cell: ({ field, actual }) => <span className="toned warning">{amountText(field, actual)}</span>,
          },
          deployment.drift.length > 1 &&
            settlings.length > 0 && {
              title: 'Actions',
              role: 'controls',
              cell: (line) => (
                <Menu
                  look="quiet"
                  label={`Settle ${fieldText(line.field)} of ${line.machine}`}
                  items={settlings.map((action) => ({
                    text: action === 'accept-drift' ? 'Accept only this' : 'Repair only this',
                    choose: () => ask({ deployment, line, action }),
                  }))}
                />
              ),
            },
        ]}
      />
    </Card>
  );
}
