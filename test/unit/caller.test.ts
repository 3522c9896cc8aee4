// The caller as API Gateway describes them.
import { UnsecuredJWT } from 'jose';
import { callerOf } from '../../functions/handlers/api/caller.ts';
import { Oidc } from '../../model/sign-in.ts';

const config = {
  admins: ['admins', 'arn:aws:iam::123456789012:role/teams/Platform'],
  operators: [],
  oidc: Oidc.parse({ issuer: 'https://id.example.com', clientId: 'tenure', groupsClaim: 'roles' }),
};
const person = { iss: 'https://id.example.com', sub: 'u-17' };

test.each([
  ['[web admins]', ['web', 'admins']],
  ['[]', []],
  ['Web Team', ['Web Team']],
  [undefined, []],
])('the groups claim %s is %j', (roles, groups) => {
  expect(callerOf({ jwt: { claims: { ...person, roles } } }, config)).toMatchObject({ name: 'u-17', groups });
});

test('a group with a space in its name does not pass for two', () => {
  const token = new UnsecuredJWT({ ...person, roles: ['former admins'] }).encode();
  const claims = { ...person, email: 'dana@example.com', roles: '[former admins]' };

  expect(callerOf({ jwt: { claims } }, config, `Bearer ${token}`)).toMatchObject({
    name: 'dana@example.com',
    principal: 'u-17',
    groups: ['former admins'],
    isAdmin: false,
  });
});

test('an assumed role is in the group of its role, whatever the role’s path', () => {
  const userArn = 'arn:aws:sts::123456789012:assumed-role/Platform/build-7';

  expect(callerOf({ iam: { userArn } }, config)).toMatchObject({
    name: userArn,
    groups: ['arn:aws:iam::123456789012:role/Platform'],
    isAdmin: true,
  });
});
