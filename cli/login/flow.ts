import open from 'open';
import { anonymous, bearer, TenureClient } from '../../client/index.ts';
import { type Grant, Provider } from '../../client/provider.ts';
import { hasNoRole, noRole } from '../../client/wording.ts';
import { messageOf } from '../../model/problem.ts';
import { SignIn } from '../../model/sign-in.ts';
import { moment } from '../show/format.ts';
import { plain, type Terminal } from '../terminal.ts';
import { listenForCallback } from './callback.ts';
import { type Login, SavedLogins } from './saved.ts';

/** How the person gets to the provider. */
export type Way = 'browser' | 'address' | 'device-code';

export async function logIn(terminal: Terminal, url: string, way: Way): Promise<void> {
  const signIn = SignIn.parse(await new TenureClient(url, anonymous).signIn());
  const grant = await authorize(terminal, signIn, way);
  // A token that the service does not take shows here, and not at the next command.
  const me = await new TenureClient(url, bearer(grant.token)).me();
  new SavedLogins(terminal.env).save({ url, signIn, startedAt: Date.now(), ...grant });
  terminal.say(`Signed in to ${url}.`);
  if (hasNoRole(me)) terminal.say(plain(noRole(me)));
  if (!grant.refreshToken)
    terminal.say(
      `The provider gave no refresh token, so this login ends at ${moment(new Date(grant.expiresAt).toISOString())}.`,
    );
}

export async function authorize(terminal: Terminal, signIn: SignIn, way: Way): Promise<Grant> {
  const provider = await Provider.discover(signIn);
  return way === 'device-code'
    ? authorizeElsewhere(terminal, provider)
    : authorizeHere(terminal, provider, signIn.redirectUri, way === 'browser' && !!terminal.ask);
}

async function authorizeHere(
  terminal: Terminal,
  provider: Provider,
  redirectUri: string,
  opensBrowser: boolean,
): Promise<Grant> {
  const callback = await listenForCallback(redirectUri);
  try {
    const { address, checks } = await provider.begin(callback.redirectUri);
    terminal.say(`Sign in at this address:\n\n  ${address.href}\n`);
    // Where no browser opens, the address is on the screen.
    if (opensBrowser) void open(address.href).catch(() => undefined);
    return await provider.finish(await callback.arrivalWith(checks.expectedState), checks);
  } finally {
    callback.close();
  }
}

async function authorizeElsewhere(terminal: Terminal, provider: Provider): Promise<Grant> {
  const { address, code, finish } = await provider.beginOnDevice();
  terminal.say(
    `On any device, sign in at this address with the code ${plain(code)}:\n\n  ${plain(address)}\n`,
  );
  return finish();
}

export async function logOut(terminal: Terminal, login: Login): Promise<void> {
  new SavedLogins(terminal.env).remove(login.url);
  terminal.say(`Signed out of ${login.url}.`);
  await revoke(terminal, login);
}

export async function revoke(
  terminal: Terminal,
  { signIn, refreshToken }: Pick<Login, 'signIn' | 'refreshToken'>,
): Promise<void> {
  try {
    if (refreshToken) await (await Provider.discover(signIn)).revoke(refreshToken);
  } catch (error) {
    terminal.say(`The refresh token is deleted here, but was not revoked. ${plain(messageOf(error))}`);
  }
}
