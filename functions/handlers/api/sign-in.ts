// It takes no token, since it says how to get one.
import type { Config } from '../../../model/config.ts';
import { Refusal } from '../../../model/problem.ts';
import type { SignIn } from '../../../model/sign-in.ts';
import type { OpenRoute } from './route.ts';

export function signInFor({ oidc }: Config): SignIn {
  if (!oidc) throw new Refusal('not-found', 'Nobody can sign in here: the configuration has no oidc.');
  const { issuer, clientId, scopes, parameters, redirectUri, audience, provider } = oidc;
  const token = audience ? 'access' : 'id';
  return { issuer, clientId, scopes, parameters, redirectUri, token, audience, provider };
}

export const signInRoute: OpenRoute = {
  method: 'GET',
  path: '/sign-in',
  id: 'getSignIn',
  summary: 'Say where people get a token',
  description: 'This route takes no token, and is not under /iam/v1.',
  gives: 'SignIn',
  refuses: ['not-found'],
  isOpen: true,
  answer: ({ config }) => signInFor(config),
};
