// Each tab has a sign-in of its own at the provider, and signing out in one ends them all.
import type { Grant } from '../../client/provider.ts';
import { stored } from './stored.ts';

/** A page that is being reloaded takes a moment to let go of its lock. */
const HANDOVER_MS = 1000;

/** Shared by all tabs, since a notice's link opens a new one and no provider is there to sign it in. */
export const localToken = stored<string>(localStorage, 'token');
/** The provider's tokens end with the tab. */
export const grant = stored<Grant>(sessionStorage, 'grant');

/** A new id at each sign-out. It is stored and not sent as a message, which a tab that is asleep would miss. */
export const lastSignOut = stored<string>(localStorage, 'last-sign-out');
const signIn = stored<{ id: string; after?: string }>(sessionStorage, 'sign-in');

export const isSignedOutSince = () => signIn.get()?.after !== lastSignOut.get();

/** Holds the lock for as long as the page is open. False if another page has it. */
function hold(id: string): Promise<boolean> {
  return new Promise((answer) => {
    const forGood = () => new Promise(() => answer(true));
    navigator.locks
      .request(`tenure.${id}`, { signal: AbortSignal.timeout(HANDOVER_MS) }, forGood)
      .catch(() => answer(false));
  });
}

export async function beginInThisTab(granted: Grant): Promise<void> {
  const id = crypto.randomUUID();
  await hold(id);
  signIn.set({ id, after: lastSignOut.get() });
  grant.set(granted);
}

/** A duplicated tab has a copy of the refresh token, and a provider that sees one twice ends both sign-ins. */
export async function dropIfCopied(): Promise<void> {
  const id = signIn.get()?.id;
  if (id && (await hold(id))) return;
  signIn.clear();
  grant.clear();
}
