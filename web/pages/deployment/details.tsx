import type { Deployment } from '../../../client/index.ts';
import { inputText } from '../../inputs/values.ts';
import { Tags } from '../../ui/badge.tsx';
import { Card, Facts } from '../../ui/layout.tsx';
import { Moment, Relative } from '../../ui/time.tsx';
import { SettingsButton } from './settings.tsx';

export function Details({ deployment }: { deployment: Deployment }) {
  const { team, offering, owner, tags, createdAt, observedAt, confirmedAt, platformId, outputs } = deployment;
  return (
    <div className="stack">
      <Card title="Details" actions={<SettingsButton deployment={deployment} text="Settings" />}>
        <Facts
          of={{
            Owner: owner,
            Team: team,
            Offering: offering && `${offering.name}, version ${offering.version}`,
            Tags: Object.keys(tags).length > 0 && (
              <span className="inline">
                <Tags tags={tags} />
              </span>
            ),
            Made: <Moment at={createdAt} />,
            'Last read': observedAt && <Relative at={observedAt} />,
            'Partly confirmed': confirmedAt && <Relative at={confirmedAt} />,
            'Platform id': platformId && <code>{platformId}</code>,
          }}
        />
      </Card>
      {Object.keys(outputs).length > 0 && (
        <Card title="Outputs">
          <Facts
            of={Object.fromEntries(
              Object.entries(outputs).map(([name, value]) => [name, <code>{inputText(value)}</code>]),
            )}
          />
        </Card>
      )}
    </div>
  );
}
