// Absence proves something only on the installation that a deployment is known to be on.
import type { Endpoint } from '../../../model/config.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Installation } from '../../../model/installation.ts';
import { addressOf, areApart, notSeenThere, showsAnything } from '../../rules/inventory/installation.ts';
import { revised } from '../../rules/revise.ts';
import type { Access, Identity } from '../ports/access.ts';
import { type Adapter, MayBeHidden, TryLater } from '../ports/adapter.ts';
import type { Draft } from '../store/draft.ts';

export async function lastKnownPlace(
  record: DeploymentRecord,
  access: Access,
): Promise<Partial<Installation>> {
  return record.installation ?? { address: await access.earlierAddress(record.endpoint) };
}

/**
 * An adapter whose answers hold for this record. At another address or installation it refuses to answer until the
 * deployment shows there, and it then notes the new place on the draft.
 */
export function demandingProof(adapter: Adapter, endpoint: Endpoint, draft: Draft): Adapter {
  const { access } = adapter;
  const findAll = adapter.findAll?.bind(adapter);

  /** It follows the request that it vouches for, which has renewed a session that another installation turned away. */
  async function confirm(isSeen: boolean, mayLook: boolean): Promise<void> {
    const { record } = draft;
    const [was, address] = [await lastKnownPlace(record, access), addressOf(endpoint)];
    const isSameAddress = was.address === address;
    const here = await access.identify().catch((error: unknown): Identity => {
      if (error instanceof TryLater && (was.id === undefined || (isSeen && isSameAddress))) return {};
      throw error;
    });
    if (!isSameAddress || areApart(was, here)) {
      // Where an id is only a name, another installation can have something else under it.
      const isElsewhere = !isSameAddress && (areApart(was, here) || access.isOutOfScope);
      const isThere = !isElsewhere && (isSeen || (mayLook && showsAnything(await adapter.observe())));
      if (!isThere) throw notSeenThere(record, endpoint, was.address);
    }
    const installation = { address, id: here.id ?? was.id, account: here.account ?? was.account };
    draft.apply(revised, { installation });
  }

  return {
    ...adapter,
    async observe(purpose) {
      const seen = await adapter.observe(purpose).catch(async (error: unknown) => {
        // Another installation is the likelier reason, and has to be ruled out first.
        if (error instanceof MayBeHidden) await confirm(false, false);
        throw error;
      });
      await confirm(showsAnything(seen), false);
      return seen;
    },
    // A deletion is also "found", and "succeeds", when what it was to delete is not there.
    async find(call) {
      const found = await adapter.find(call);
      await confirm(typeof found === 'object' && call.makes !== undefined, true);
      return found;
    },
    findAll:
      findAll &&
      (async (call) => {
        const found = await findAll(call);
        await confirm(found.length > 0, true);
        return found;
      }),
    async follow(call) {
      const progress = await adapter.follow(call);
      await confirm(progress.state !== 'unseen' && progress.platformStatus !== undefined, true);
      return progress;
    },
  };
}
