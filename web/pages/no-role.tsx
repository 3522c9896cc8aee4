import { Lock } from 'lucide-react';
import { NO_ROLE } from '../../client/wording.ts';
import { useMe } from '../session/me.ts';
import { Page } from '../ui/layout.tsx';
import { Empty } from '../ui/states.tsx';

/** In place of every page, since each would be empty or not found, as if nothing existed. */
export function NoRolePage() {
  return (
    <Page title="No access">
      <Empty icon={Lock} title={`You are signed in as ${useMe().name}`}>
        <p>{NO_ROLE}</p>
      </Empty>
    </Page>
  );
}
