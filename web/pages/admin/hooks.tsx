import { useQuery } from '@tanstack/react-query';
import { Webhook } from 'lucide-react';
import { api } from '../../data/api.ts';
import { Page } from '../../ui/layout.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';
import { phraseOf } from '../../words/names.ts';

export function HooksPage() {
  return (
    <Page
      title="Hooks"
      lead="The systems that are called before and after operations. They are set in the configuration."
    >
      <Loaded query={useQuery({ queryKey: ['hooks'], queryFn: () => api.hooks(), refetchInterval: false })}>
        {(hooks) =>
          hooks.length === 0 ? (
            <Empty icon={Webhook} title="No hooks">
              <p>A hook can register a machine in your inventory, or refuse a destroy.</p>
            </Empty>
          ) : (
            <div className="card flush">
              <Table
                label="Hooks"
                rows={hooks}
                columns={[
                  { title: 'Hook', role: 'lead', cell: ({ name }) => name },
                  { title: 'Called', cell: ({ on }) => phraseOf(on.join(', ')) },
                  { title: 'At', cell: ({ to }) => to },
                  { title: 'Team', cell: ({ team }) => team ?? 'All' },
                ]}
              />
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}
