import { skipToken, useMutation, useQuery } from '@tanstack/react-query';
import { BellOff, Send } from 'lucide-react';
import type { ChannelTest } from '../../../model/notices.ts';
import { api } from '../../data/api.ts';
import { Button } from '../../ui/button.tsx';
import { Page } from '../../ui/layout.tsx';
import { Note } from '../../ui/note.tsx';
import { Empty, ErrorNote, Loaded } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';
import { phraseOf } from '../../words/names.ts';

const results = {
  pending: { tone: 'info', text: 'There is no result yet.' },
  delivered: { tone: 'good', text: 'The message was delivered.' },
  accepted: {
    tone: 'warning',
    text: 'The message was accepted, and can still fail. Look for it in the chat.',
  },
  failed: { tone: 'danger', text: 'The message was not delivered.' },
} as const;

export function ChannelsPage() {
  const channels = useQuery({
    queryKey: ['channels'],
    queryFn: () => api.channels(),
    refetchInterval: false,
  });
  const sending = useMutation({ mutationFn: () => api.testChannels() });
  const id = sending.data?.id;
  const test = useQuery({
    queryKey: ['channel-test', id],
    queryFn: id ? () => api.channelTest(id) : skipToken,
    refetchInterval: ({ state: { data } }) => !data?.done && 2000,
  });
  return (
    <Page
      title="Channels"
      lead="Where warnings and other notices go. They are set in the configuration."
      actions={
        Boolean(channels.data?.length) && (
          <Button icon={Send} isBusy={sending.isPending} onClick={() => sending.mutate()}>
            Send a test notice to all
          </Button>
        )
      }
    >
      {sending.error && <ErrorNote error={sending.error} />}
      {id && <Loaded query={test}>{(loaded) => <Results test={loaded} />}</Loaded>}
      <Loaded query={channels}>
        {(rows) =>
          rows.length === 0 ? (
            <Empty icon={BellOff} title="No channels">
              <p>No email or chat message warns anyone before a lease ends.</p>
            </Empty>
          ) : (
            <div className="card flush">
              <Table
                label="Channels"
                rows={rows}
                columns={[
                  { title: 'To', role: 'lead', cell: ({ to }) => to },
                  { title: 'Kind', cell: ({ kind }) => phraseOf(kind) },
                  { title: 'Team', cell: ({ team }) => team ?? 'All' },
                  { title: 'Events', cell: ({ events }) => events.join(', ') },
                ]}
              />
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}

function Results({ test: { items } }: { test: ChannelTest }) {
  return (
    <div className="stack" role="status" aria-label="Test notice">
      {items.map(({ kind, to, status, detail }, index) => (
        <Note key={index} tone={results[status].tone} title={`${phraseOf(kind)} to ${to}`}>
          {results[status].text} {status === 'failed' && detail}
        </Note>
      ))}
    </div>
  );
}
