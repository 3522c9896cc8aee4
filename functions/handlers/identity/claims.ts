// Reading a person's name and groups from a token.
import { recipes } from '../../../model/identity-providers.ts';
import type { Oidc } from '../../../model/sign-in.ts';

type Payload = Record<string, unknown>;

const fieldOf = (value: unknown, name: string) =>
  typeof value === 'object' && value && Object.hasOwn(value, name) ? (value as Payload)[name] : undefined;

/** A name with dots is first taken whole, since some claims are named by an address, and then as a path. */
const claimIn = (payload: Payload, name: string) =>
  fieldOf(payload, name) ?? name.split('.').reduce<unknown>(fieldOf, payload);

export function textsIn(payload: Payload, names: string | string[]): string[] {
  return [names]
    .flat()
    .flatMap((name) => claimIn(payload, name))
    .filter((value) => typeof value === 'string')
    .filter(Boolean);
}

/** Nothing, if the token has all of the person's groups. */
export function whyNoGroups(payload: Payload, { groupsClaim, provider }: Oidc): string | undefined {
  const wanted = [groupsClaim].flat();
  const isLeftOut = (name: string) =>
    fieldOf(payload._claim_names, name) !== undefined || (name === 'groups' && payload.hasgroups === true);
  if (wanted.some(isLeftOut))
    return 'You are in too many groups for a token, so the provider left them all out. It can send app roles instead, or only the groups that are assigned to Tenure.';
  if (textsIn(payload, wanted).length > 0) return undefined;

  const others = Object.keys(payload).filter((name) => /group|role/i.test(name) && !wanted.includes(name));
  const advice =
    others.length > 0
      ? `The token has "${others.join('" and "')}", which oidc.groupsClaim could name.`
      : recipes[provider].toGetGroups;
  return `Your token has no groups in "${wanted.join('" or "')}". ${advice}`;
}
