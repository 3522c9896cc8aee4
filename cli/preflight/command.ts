// `tenure doctor --config`: asks the provider and the account what synthesis cannot know, before anything is deployed.
import { readConfig } from '../../files/config.ts';
import { Exit, exitCodes, UsageError } from '../exit.ts';
import type { Way } from '../login/flow.ts';
import { findings } from '../show/checkup.ts';
import type { Terminal } from '../terminal.ts';
import { checkAwsSettings } from './account.ts';
import { checkSignInSettings } from './sign-in.ts';

export async function checkConfig(terminal: Terminal, file: string, json: boolean, way?: Way): Promise<void> {
  const config = readConfig(file).value;
  if (way && !config.oidc) throw new UsageError(`${file} has no oidc, so there is no sign-in to try.`);
  const checks = [
    ...(await checkAwsSettings(config.aws)),
    ...(await checkSignInSettings(terminal, config, way)),
  ];
  const ok = checks.every(({ status }) => status !== 'failed');

  if (json) terminal.printJson({ ok, checks });
  else if (checks.length > 0) terminal.print(findings(terminal.colors, file, checks));
  else terminal.print(`${file} is valid, and has no provider, VPC or certificate to check.`);
  if (!ok) throw new Exit(exitCodes.failed);
}
