// The page is left at once. The provider is told afterwards, from the sign-in page, since it may not answer.
import { type Grant, Provider } from '../../client/provider.ts';
import type { SignIn } from '../../model/sign-in.ts';
import { BASE_PATH, CALLBACK_URL } from './base.ts';
import { stored } from './stored.ts';
import { grant, lastSignOut, localToken } from './tabs.ts';

const PATIENCE_SECONDS = 5;

/** Until the person asks to sign in, no tab does so by itself. */
export const hasLeft = stored<true>(localStorage, 'signed-out');
/** What the provider has yet to hear of. Only the tab where the person signed out goes there. */
export const untold = stored<{ grant: Grant; endsSession: boolean }>(sessionStorage, 'untold');

export function giveUpGrant({ endsSession }: { endsSession: boolean }): void {
  const held = grant.get();
  grant.clear();
  if (held) untold.set({ grant: held, endsSession });
}

export function signOut(): void {
  giveUpGrant({ endsSession: true });
  hasLeft.set(true);
  localToken.clear();
  lastSignOut.set(crypto.randomUUID());
  location.assign(`${BASE_PATH}/`);
}

export async function tellProvider(settings: SignIn): Promise<void> {
  const { grant: ended, endsSession } = untold.get() ?? {};
  if (!ended) return;
  const provider = await Provider.discover(settings, PATIENCE_SECONDS);
  if (ended.refreshToken) await provider.revoke(ended.refreshToken);
  // The person may have begun to sign in again meanwhile.
  if (!untold.get()) return;
  untold.clear();
  const address = endsSession && provider.signOutAddress(ended, CALLBACK_URL);
  if (address) location.assign(address);
}
