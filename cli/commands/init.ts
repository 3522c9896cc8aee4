import { existsSync, writeFileSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { ConfigFile } from '../../model/config.ts';
import { ProviderName } from '../../model/identity-providers.ts';
import { messageOf } from '../../model/problem.ts';
import { validate } from '../../model/validate.ts';
import { manifestOf, type PlatformName, platformNames } from '../../functions/platforms/manifests.ts';
import { UsageError } from '../exit.ts';
import { firstConfig } from '../first-config.ts';
import { signInSettings, stepsAtProvider } from '../login/first-settings.ts';
import type { Terminal } from '../terminal.ts';

type Options = { config: string; local?: boolean } & Record<string, string | undefined>;

/** The settings that only some platforms have. Each is an option, whose help names those platforms. */
const ownSettings = [
  ...new Set(platformNames.flatMap((platform) => Object.keys(manifestOf(platform).questions))),
].filter((name) => name !== 'url' && name !== 'placement');

const platformsWith = (setting: string) =>
  platformNames.filter((platform) => setting in manifestOf(platform).settings.shape);

const camelCase = (name: string) => name.replaceAll(/-(\w)/g, (_, letter: string) => letter.toUpperCase());

export function addInit(program: Command, terminal: Terminal): void {
  const command = program
    .command('init')
    .description('write a first configuration, and on a terminal ask for any setting that is not given')
    .addOption(new Option('--platform <kind>', 'the platform of the first endpoint').choices(platformNames))
    .option('--url <address>', 'the platform’s address');
  for (const name of ownSettings)
    command.option(`--${name} <value>`, `the endpoint’s ${name}, for ${platformsWith(name).join(' and ')}`);
  command
    .option('--placement <name>', 'the project, business group, VDC or resource group')
    .addOption(new Option('--sign-in <provider>', 'your identity provider').choices(ProviderName.options))
    .option('--issuer <address>', 'the identity provider’s issuer address')
    .option('--client-id <id>', 'the id of the client that you have registered with the identity provider')
    .option('--login-domain <address>', 'for cognito: the user pool’s domain')
    .option('--local', 'keep the credentials in a file, for tenure local')
    .option('--config <file>', 'where to write the configuration', 'tenure.yaml')
    .action(() => init(terminal, command.optsWithGlobals<Options>()));
}

async function init(terminal: Terminal, options: Options): Promise<void> {
  const { config: file, local, url } = options;
  if (existsSync(file))
    throw new UsageError(`${file} exists already. Edit it, or name another with --config.`);

  async function setting(name: string, question: string): Promise<string> {
    const value = options[camelCase(name)] ?? (await terminal.ask?.(`${question}: `))?.trim();
    if (value) return value;
    throw new UsageError(`Give --${name}: ${question.charAt(0).toLowerCase()}${question.slice(1)}.`);
  }
  const platform = options.platform ?? (await terminal.choose('The platform', platformNames));
  if (!platform) throw new UsageError(`Give --platform: the platform, one of ${platformNames.join(', ')}.`);
  const { questions: needs, credentials: shape } = manifestOf(platform as PlatformName);

  const settings: Record<string, unknown> = { platform, url };
  for (const name of ownSettings) settings[name] = options[name];
  for (const [name, question] of Object.entries(needs)) settings[name] = await setting(name, question);
  const home = local ? `${platform}-credentials.json` : `tenure/${platform}`;
  settings.credentials = local ? { file: home } : { secret: home };
  const endpoint = Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
  const oidc = await signInSettings(terminal, options, setting);
  const config = checked({ endpoints: { [platform]: endpoint }, oidc }, platform);

  writeFileSync(file, firstConfig(platform, endpoint, oidc), { flag: 'wx' });
  const steps = [
    `Put ${shape} in ${local ? `${home} beside it` : `the secret ${home}`}.`,
    ...(config.oidc ? stepsAtProvider(config.oidc) : []),
    ...(config.oidc ? [`Set admins, and try them with: tenure doctor --config ${file} --sign-in`] : []),
    local
      ? `Run: tenure local --config ${file}`
      : `Set ${config.oidc ? '' : 'admins and '}operators, and run: npx cdk deploy -c config=${file}`,
    'Run: tenure doctor',
  ];
  terminal.print(`Wrote ${file}. Next:`);
  steps.forEach((step, index) => terminal.print(`  ${index + 1}. ${step}`));
}

/** Names what is wrong by its option. */
function checked(config: object, platform: string) {
  try {
    return validate(ConfigFile, config);
  } catch (error) {
    throw new UsageError(
      messageOf(error)
        .replaceAll(`endpoints.${platform}.`, '--')
        .replace('oidc.issuer:', '--issuer:')
        .replace('oidc.origins[0]:', '--login-domain:'),
    );
  }
}
