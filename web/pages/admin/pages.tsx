import { ShieldCheck } from 'lucide-react';
import type { ComponentType } from 'react';
import { useMe } from '../../session/me.ts';
import { Page } from '../../ui/layout.tsx';
import { Empty } from '../../ui/states.tsx';
import { NotFoundPage } from '../not-found.tsx';
import { ChannelsPage } from './channels.tsx';
import { EndpointsPage } from './endpoints.tsx';
import { FreezesPage } from './freezes.tsx';
import { HooksPage } from './hooks.tsx';
import { OfferingsPage } from './offerings.tsx';

const pages = new Map<string, ComponentType>([
  ['freezes', FreezesPage],
  ['offerings', OfferingsPage],
  ['hooks', HooksPage],
  ['channels', ChannelsPage],
  ['endpoints', EndpointsPage],
]);

export function AdminPage({ name }: { name: string }) {
  const Chosen = pages.get(name) ?? NotFoundPage;
  if (useMe().isAdmin) return <Chosen />;
  return (
    <Page title="Admin">
      <Empty icon={ShieldCheck} title="This takes an administrator" />
    </Page>
  );
}
