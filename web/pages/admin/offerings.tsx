import { useQuery } from '@tanstack/react-query';
import { Package } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'wouter';
import type { OfferingView } from '../../../client/index.ts';
import { sizeText } from '../../../client/wording.ts';
import { pages } from '../../../model/web-console.ts';
import { api } from '../../data/api.ts';
import { once } from '../../data/idempotency.ts';
import { offeringsQuery } from '../../data/queries.ts';
import { Page } from '../../ui/layout.tsx';
import { Menu } from '../../ui/menu.tsx';
import { type Question, QuestionDialog } from '../../ui/question.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';
import { textIn } from '../../ui/typed.ts';

function withdrawing({ name, version }: OfferingView): Question {
  return {
    verb: `Withdraw ${name}`,
    explanation:
      'Nobody can order it any more, until its file is published again. What was made from it stays.',
    fields: [{ path: 'reason', label: 'Reason (optional)' }],
    send: ({ reason }) =>
      once(`offering ${name}`, version, (idempotencyKey) =>
        api.deleteOffering(name, { idempotencyKey, ifMatch: String(version), reason: textIn(reason) }),
      ),
  };
}

export function OfferingsPage() {
  const [asked, ask] = useState<Question>();
  return (
    <Page
      title="Offerings"
      lead="What teams can order. Each is published from a file, with the command line."
    >
      <Loaded query={useQuery(offeringsQuery)}>
        {(offerings) =>
          offerings.length === 0 ? (
            <Empty icon={Package} title="No offerings">
              <p>An offering is a deployment that people order by filling in a short form.</p>
            </Empty>
          ) : (
            <div className="card flush">
              <Table
                label="Offerings"
                rows={offerings}
                keyOf={({ name }) => name}
                columns={[
                  {
                    title: 'Offering',
                    role: 'lead',
                    cell: ({ name }) => <Link href={pages.offering(name)}>{name}</Link>,
                  },
                  { title: 'Version', cell: ({ version }) => version },
                  { title: 'Teams', cell: ({ teams }) => teams?.join(', ') ?? 'All' },
                  { title: 'Endpoint', cell: ({ endpoint }) => endpoint },
                  { title: 'Usual size', cell: ({ usualSize }) => sizeText(usualSize) },
                  {
                    title: 'Actions',
                    role: 'controls',
                    cell: (offering) => (
                      <Menu
                        look="quiet"
                        label={`Actions on ${offering.name}`}
                        items={[
                          { text: 'Withdraw', isDangerous: true, choose: () => ask(withdrawing(offering)) },
                        ]}
                      />
                    ),
                  },
                ]}
              />
            </div>
          )
        }
      </Loaded>
      {asked && <QuestionDialog question={asked} close={() => ask(undefined)} />}
    </Page>
  );
}
