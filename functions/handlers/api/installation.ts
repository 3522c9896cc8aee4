import type { InstallationCheck } from '../../../model/checkup.ts';
import { checkSignIn } from '../checkup/sign-in.ts';
import { VERSION } from '../version.ts';
import { ok, route } from './route.ts';

const check = route({
  method: 'GET',
  path: '/check',
  id: 'checkInstallation',
  summary: 'Check the identity provider and the AWS account from where the functions run',
  description: 'For administrators. A check that fails is reported in the answer, and is not an HTTP error.',
  gives: 'InstallationCheck',
  async answer(request) {
    request.requireAdmin('check the installation');
    const { services, caller } = request;
    const { config, checkHost } = services;
    const checks = (await Promise.all([checkSignIn(services, caller), checkHost?.() ?? []])).flat();
    return ok({
      version: VERSION,
      ok: checks.every(({ status }) => status !== 'failed'),
      checks,
      consoleDomain:
        config.oidc && config.aws?.webConsole !== false ? config.aws?.consoleDomain?.name : undefined,
    } satisfies InstallationCheck);
  },
});

export const installationRoutes = [check];
