// Two ways in: the link that `tenure local` prints, and the identity provider.
import {
  anonymous,
  ApiError,
  type Authentication,
  bearer,
  ConnectionError,
  TenureClient,
} from '../../client/index.ts';
import { type Checks, Provider, ProviderUnavailable } from '../../client/provider.ts';
import { isLoopback } from '../../model/address.ts';
import { problem } from '../../model/problem.ts';
import { SignIn } from '../../model/sign-in.ts';
import { CALLBACK_PATH } from '../../model/web-console.ts';
import { BASE_PATH, BASE_URL, CALLBACK_URL } from './base.ts';
import { giveUpGrant, hasLeft, untold } from './sign-out.ts';
import { stored } from './stored.ts';
import { beginInThisTab, dropIfCopied, grant, isSignedOutSince, lastSignOut, localToken } from './tabs.ts';

/** Covers a request's way to the gateway. */
const MARGIN_MS = 60_000;

const attempt = stored<{ checks: Checks; returnTo: string }>(sessionStorage, 'attempt');

/** Read once, so that a link opened in another tab cannot put someone else's data under this page's name. */
let linkToken: string | undefined;

export const hasLogin = () => Boolean(grant.get() ?? linkToken);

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
    hasLeft.clear();
    grant.clear();
  }
  linkToken = localToken.get();
  // Pasting the link into an open page changes only the fragment, which loads nothing.
  addEventListener('hashchange', () => location.hash.startsWith('#token=') && location.reload());
  addEventListener('storage', ({ key }) => {
    if (key === lastSignOut.key || (key === localToken.key && !grant.get())) location.reload();
  });
  // Back can bring a page out of the browser's memory, as it was before the sign-out.
  addEventListener('pageshow', ({ persisted }) => persisted && location.reload());
  await dropIfCopied();
  if (isSignedOutSince()) giveUpGrant({ endsSession: false });
  if (address.pathname === BASE_PATH + CALLBACK_PATH) await comeBack(address);
}

async function comeBack(address: URL): Promise<void> {
  const begun = attempt.get();
  attempt.clear();
  history.replaceState(null, '', location.origin + (begun?.returnTo ?? `${BASE_PATH}/`));
  // After a sign-out, the provider has nothing to say.
  if (!address.search) return;
  if (!begun) throw new Error('That sign-in was not begun in this tab.');
  await beginInThisTab(await (await provider()).finish(address, begun.checks));
  hasLeft.clear();
}

export async function goToProvider(): Promise<void> {
  const { address, checks } = await (await provider()).begin(CALLBACK_URL);
  attempt.set({ checks, returnTo: location.pathname + location.search });
  untold.clear();
  location.assign(address);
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
  if (!held) return linkToken ?? '';
  if (!held.refreshToken || held.expiresAt - MARGIN_MS > Date.now()) return held.token;
  // One at a time: a provider that sees a refresh token twice may end the whole login.
  return (renewal ??= renew(held.refreshToken));
}

export const asThisPerson: Authentication = {
  prefix: '/v1',
  headersFor: async (request) => bearer(await currentToken()).headersFor(request),
  // A clock that was put back, or stood still while the machine slept, hides that a token has ended.
  afterRefusal({ authorization }) {
    const held = grant.get();
    if (!held?.refreshToken) return false;
    if (authorization?.endsWith(held.token)) grant.set({ ...held, expiresAt: 0 });
    return true;
  },
};
