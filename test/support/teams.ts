// Two teams, and a person for each role in them.
import { linuxServer, startTenure } from './tenure.ts';

const staffed = (team) => ({
  viewers: [`${team}-all`],
  operators: [`${team}-dev`],
  approvers: [`${team}-leads`],
});

const groupsOf = {
  viewer: ['web-all'],
  operator: ['web-dev'],
  approver: ['web-leads'],
  lead: ['web-dev', 'web-leads'],
  neighbour: ['data-all', 'data-dev', 'data-leads'],
  both: ['web-dev', 'data-dev'],
  nobody: ['sales'],
  admin: ['platform'],
};

/** `people` has an API client for each of the names above. */
export async function startCompany({ web = {}, data = {}, config = {}, ...options } = {}) {
  const teams = { web: { ...staffed('web'), ...web }, data: { ...staffed('data'), ...data } };
  const tenure = await startTenure({ ...options, config: { admins: ['platform'], teams, ...config } });
  const [people, tokens] = [{}, {}];
  for (const [user, groups] of Object.entries(groupsOf)) {
    tokens[user] = (await tenure.api.post('/_local/tokens', { user, groups })).body.token;
    people[user] = tenure.as(tokens[user]);
  }
  return { tenure, people, tokens };
}

export const webShop = (more = {}) => linuxServer('shop', { team: 'web', ...more });
