// An account that is shown only what it owns cannot tell a deployment that is gone from one that was given away.
import { absent, type Observation } from '../../model/observation.ts';
import { MayBeHidden, type Subject } from '../lifecycle/ports/adapter.ts';

/** For a deployment that does not show. Tenure's own delete or an administrator's word settles it, or else `isProven`. */
export async function absentUnlessHidden(
  endpoint: string,
  { name, platformId = '', goneIfAbsent }: Subject,
  isProven: () => Promise<boolean>,
): Promise<Observation> {
  if (goneIfAbsent?.includes(platformId)) return { ...absent, takenAsGone: [platformId] };
  if (await isProven()) return absent;
  throw new MayBeHidden(
    'platform-refused',
    `Tenure cannot tell whether ${name} was deleted or given to someone else: ${endpoint} may not show it to this account. ` +
      'If it was given away, have it given back, or release the deployment.',
    { remedy: { kind: 'set-endpoint', params: { deployment: name, endpoint } } },
  );
}
