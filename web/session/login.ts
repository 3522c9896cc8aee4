// Two ways in: the link that `tenure local` prints, and the identity provider.
import {
  anonymous,
  ApiError,
  type Authentication,
  bearer,
  ConnectionError,
  TenureClient,
} from '../../client/index.ts';
import { type Checks, type Grant, Provider, ProviderUnavailable } from '../../client/provider.ts';
import { isLoopback } from '../../model/address.ts';
import { problem } from '../../model/problem.ts';
import { SignIn } from '../../model/sign-in.ts';
import { CALLBACK_PATH } from '../../model/web-console.ts';
import { BASE_PATH, BASE_URL } from './base.ts';
import { stored } from './stored.ts';

/** Covers a request's way to the gateway, and a clock that is a little behind. */
const MARGIN_MS = 60_000;

/** Shared by all tabs, since a notice's link opens a new one and no provider is there to sign it in. */
const localToken = stored<string>(localStorage, 'token');
/** The provider's tokens end with the tab. */
const grant = stored<Grant>(sessionStorage, 'grant');
const attempt = stored<{ checks: Checks; returnTo: string }>(sessionStorage, 'attempt');
const hasLeft = stored<true>(sessionStorage, 'signed-out');

export const hasLogin = () => Boolean(grant.get() ?? localToken.get());
export const hasSignedOut = () => hasLeft.get() === true;

export async function signInSettings(): Promise<SignIn> {
  return SignIn.parse(await new TenureClient(BASE_URL, anonymous).signIn());
}

const provider = async () => Provider.discover(await signInSettings());

/** Takes a token or the provider's answer out of the address, before any page is drawn. */
export async function arrive(): Promise<void> {
  const address = new URL(location.href);
  const token = new URLSearchParams(address.hash.slice(1)).get('token');
  if (token) history.replaceState(null, '', address.pathname + address.search);
  // Anywhere else, such a link could sign its reader in as whoever sent it.
  if (token && isLoopback(address.hostname)) {
    localToken.set(token);
    grant.clear();
  }
  // Pasting the link into an open page changes only the fragment, which loads nothing.
  addEventListener('hashchange', () => location.hash.startsWith('#token=') && location.reload());
  if (address.pathname !== BASE_PATH + CALLBACK_PATH) return;

  const begun = attempt.get();
  attempt.clear();
  history.replaceState(null, '', location.origin + (begun?.returnTo ?? `${BASE_PATH}/`));
  if (!begun) throw new Error('That sign-in was not begun in this tab.');
  grant.set(await (await provider()).finish(address, begun.checks));
}

export async function goToProvider(): Promise<void> {
  const { address, checks } = await (await provider()).begin(BASE_URL + CALLBACK_PATH);
  attempt.set({ checks, returnTo: location.pathname + location.search });
  hasLeft.clear();
  location.assign(address);
}

export async function signOut(): Promise<void> {
  const refreshToken = grant.get()?.refreshToken;
  grant.clear();
  localToken.clear();
  hasLeft.set(true);
  try {
    if (refreshToken) await (await provider()).revoke(refreshToken);
  } finally {
    location.assign(`${BASE_PATH}/`);
  }
}

let renewal: Promise<string> | undefined;

async function renew(refreshToken: string): Promise<string> {
  try {
    const renewed = await (await provider()).refresh(refreshToken);
    // Signing out meanwhile must not be undone.
    if (grant.get()) grant.set(renewed);
    return renewed.token;
  } catch (error) {
    if (error instanceof ConnectionError || error instanceof ProviderUnavailable) throw error;
    throw new ApiError(problem('unauthenticated', 'Your sign-in could not be renewed.'));
  } finally {
    renewal = undefined;
  }
}

async function currentToken(): Promise<string> {
  const held = grant.get();
  if (!held) return localToken.get() ?? '';
  if (!held.refreshToken || held.expiresAt - MARGIN_MS > Date.now()) return held.token;
  // One at a time: a provider that sees a refresh token twice may end the whole login.
  return (renewal ??= renew(held.refreshToken));
}

export const asThisPerson: Authentication = {
  prefix: '/v1',
  headersFor: async (request) => bearer(await currentToken()).headersFor(request),
};
