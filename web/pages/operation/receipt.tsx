import type { ReceiptLine } from '../../../client/index.ts';
import { Status } from '../../ui/badge.tsx';
import { Card } from '../../ui/layout.tsx';
import { Paged } from '../../ui/pager.tsx';
import { Table } from '../../ui/table.tsx';
import { fieldText } from '../../words/names.ts';

/** What is still there comes first. */
const order: ReceiptLine['outcome'][] = ['left', 'kept', 'deleted', 'already-gone'];

export function Receipt({ lines }: { lines: ReceiptLine[] }) {
  return (
    <Card title="Receipt">
      <Paged
        items={lines.toSorted((a, b) => order.indexOf(a.outcome) - order.indexOf(b.outcome))}
        size={25}
        of="lines"
      >
        {(rows) => (
          <Table
            label="Receipt"
            rows={rows}
            columns={[
              {
                title: 'Name',
                role: 'lead',
                cell: ({ name, platformId }) => (
                  <>
                    {name}
                    <p className="muted small">{platformId}</p>
                  </>
                ),
              },
              {
                title: 'Kind',
                cell: ({ kind, machine }) => fieldText(kind) + (machine ? ` of ${machine}` : ''),
              },
              {
                title: 'Outcome',
                cell: ({ outcome, reason }) => (
                  <div>
                    <Status is={outcome} />
                    {reason && <p className="muted small aside">{reason}</p>}
                  </div>
                ),
              },
            ]}
          />
        )}
      </Paged>
    </Card>
  );
}
