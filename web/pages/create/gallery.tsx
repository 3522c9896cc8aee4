import { useQueries, useQuery } from '@tanstack/react-query';
import { Link } from 'wouter';
import type { OfferingView } from '../../../client/index.ts';
import { sizeText } from '../../../client/wording.ts';
import { pages } from '../../../model/web-console.ts';
import { offeringsQuery, teamQuery } from '../../data/queries.ts';
import { teamsWhere, useMe } from '../../session/me.ts';
import { Facts, Page } from '../../ui/layout.tsx';
import { Note } from '../../ui/note.tsx';
import { Loaded, Loading } from '../../ui/states.tsx';
import { fleetAddress } from '../fleet/filters.ts';
import { CreatePage } from './page.tsx';

export const teamsThatHave = (offering: OfferingView, teams: string[]) =>
  teams.filter((team) => offering.teams?.includes(team) ?? true);

/** The gallery or, where nothing is published, the form for a deployment of one's own. */
export function NewPage() {
  const teams = teamsWhere(useMe(), 'operator');
  const offerings = useQuery(offeringsQuery);
  const views = useQueries({ queries: teams.map(teamQuery) });
  const isHeld = teams.length > 0 && views.every(({ data }) => data?.offeringsOnly);
  if (views.some(({ isPending }) => isPending)) return <Loading />;
  return (
    <Loaded query={offerings}>
      {(all) => {
        const usable = all.filter((offering) => teamsThatHave(offering, teams).length > 0);
        return usable.length > 0 || isHeld ? <Gallery offerings={usable} isHeld={isHeld} /> : <CreatePage />;
      }}
    </Loaded>
  );
}

function Gallery({ offerings, isHeld }: { offerings: OfferingView[]; isHeld: boolean }) {
  return (
    <Page
      title="New deployment"
      back={{ href: fleetAddress(), text: 'Fleet' }}
      lead="Choose what you need. You see its size and its lease before anything is made."
      actions={
        !isHeld && (
          <Link href="/new-custom" className="button">
            Describe your own
          </Link>
        )
      }
    >
      {offerings.length === 0 && (
        <Note tone="info" title="Nothing is on offer yet">
          Your team gets its machines only from offerings. Ask an administrator to publish one.
        </Note>
      )}
      <div className="gallery">
        {offerings.map(({ name, description, usualSize, lease }) => (
          <Link key={name} href={pages.offering(name)} className="card stack">
            <div>
              <h2>{name}</h2>
              <p className="muted">{description}</p>
            </div>
            <Facts of={{ 'Usual size': sizeText(usualSize), Lease: lease ?? 'The team’s default' }} />
          </Link>
        ))}
      </div>
    </Page>
  );
}
