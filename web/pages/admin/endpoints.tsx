import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { CheckName } from '../../../model/checkup.ts';
import { endpointCheckQuery, endpointsQuery } from '../../data/queries.ts';
import { Status } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Page } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';
import { phraseOf } from '../../words/names.ts';

const checkTitles: Partial<Record<CheckName, string>> = { dns: 'DNS', tls: 'TLS' };

export function EndpointsPage() {
  const [checked, check] = useState<string>();
  return (
    <Page title="Endpoints" lead="The platforms that Tenure works on. They are set in the configuration.">
      <Loaded query={useQuery(endpointsQuery)}>
        {(endpoints) => (
          <div className="card flush">
            <Table
              label="Endpoints"
              rows={endpoints}
              columns={[
                { title: 'Endpoint', role: 'lead', cell: ({ name }) => name },
                { title: 'Platform', cell: ({ platform }) => platform },
                { title: 'Address', cell: ({ url }) => url },
                { title: 'Usual placement', cell: ({ placement }) => placement ?? 'None' },
                { title: 'Operations at once', cell: ({ concurrency }) => concurrency },
                {
                  title: 'Check',
                  role: 'controls',
                  cell: ({ name }) => (
                    <Button label={`Check ${name}`} onClick={() => check(name)}>
                      Check
                    </Button>
                  ),
                },
              ]}
            />
          </div>
        )}
      </Loaded>
      {checked && <CheckDialog endpoint={checked} close={() => check(undefined)} />}
    </Page>
  );
}

function CheckDialog({ endpoint, close }: { endpoint: string; close: () => void }) {
  return (
    <Dialog title={`Check: ${endpoint}`} close={close}>
      <Loaded query={useQuery(endpointCheckQuery(endpoint))}>
        {({ checks }) => (
          <ul className="outcomes" aria-label="Checks">
            {checks.map(({ name, status, detail, remedy }) => (
              <li key={name}>
                <div>
                  <strong>{checkTitles[name] ?? phraseOf(name)}</strong>
                  <p className="muted">
                    {detail} {remedy}
                  </p>
                </div>
                <Status is={status} />
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      <div className="buttons trailing">
        <Button onClick={close}>Close</Button>
      </div>
    </Dialog>
  );
}
