import { Lock } from 'lucide-react';
import { noRole } from '../../client/wording.ts';
import { useMe } from '../session/me.ts';
import { Page } from '../ui/layout.tsx';
import { Empty } from '../ui/states.tsx';

/** In place of every page, since each would be empty or not found, as if nothing existed. */
export function NoRolePage() {
  const me = useMe();
  return (
    <Page title="No access">
      <Empty icon={Lock} title={`You are signed in as ${me.name}`}>
        <p>{noRole(me)}</p>
      </Empty>
    </Page>
  );
}
