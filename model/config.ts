import * as z from 'zod';
import { EndpointConfig } from '../functions/platforms/manifests.ts';
import type { CredentialSource } from './address.ts';
import { AwsSettings } from './aws.ts';
import { Duration, Term } from './duration.ts';
import { Flag, Name } from './fields.ts';
import { LeasePolicy, limitBelowDefault } from './lease.ts';
import { Channels, Mail, recipientOf } from './notices.ts';
import { Oidc } from './sign-in.ts';
import { DEFAULT_TEAM, Members, NamedMembers, Team } from './teams.ts';
import { suggest } from './wording.ts';
import { type ConfiguredHook, Hooks } from './hooks.ts';

/** `tenure.yaml` */
export const ConfigFile = z
  .strictObject({
    endpoints: z
      .record(Name, EndpointConfig)
      .refine((endpoints) => Object.keys(endpoints).length > 0, 'Must have at least one endpoint.'),
    admins: NamedMembers,
    /** Who may operate when there are no teams. */
    operators: Members,
    refreshEvery: Term.default('1h'),
    lease: LeasePolicy.prefault({}),
    undoWindow: Duration.optional(),
    notify: Channels.default([]),
    /** Something reads the event bus and tells people, so a notice on it has been delivered. */
    notifyByBus: Flag.default(false),
    mail: Mail.optional(),
    hooks: Hooks,
    oidc: Oidc.optional(),
    aws: AwsSettings.optional(),
    teams: z
      .record(Name, Team)
      .refine((teams) => Object.keys(teams).length > 0, 'Must have at least one team, or be left out.')
      .optional(),
  })
  .refine(({ teams, operators }) => !teams || operators.length === 0, {
    path: ['operators'],
    error: 'With teams, list the operators of each team under that team.',
  })
  .superRefine((config, context) => {
    // A misspelt name would select nothing, and the hook would silently never run.
    const known = {
      endpoint: Object.keys(config.endpoints),
      team: config.teams ? Object.keys(config.teams) : [DEFAULT_TEAM],
    };
    const lists = [
      [['hooks'], config.hooks] as const,
      ...Object.entries(config.teams ?? {}).map(
        ([name, { hooks }]) => [['teams', name, 'hooks'], hooks] as const,
      ),
    ];
    for (const [path, hooks] of lists)
      for (const [index, { select }] of hooks.entries())
        for (const field of ['endpoint', 'team'] as const) {
          const name = select?.[field];
          if (name && !known[field].includes(name))
            context.addIssue({
              code: 'custom',
              path: [...path, index, 'select', field],
              message: `There is no ${field} "${name}". ${suggest(name, known[field])}`,
            });
        }
  })
  .superRefine(({ teams = {}, endpoints, lease }, context) => {
    for (const [name, { proxy, proxyCredentials }] of Object.entries(endpoints))
      if (proxyCredentials && !proxy)
        context.addIssue({
          code: 'custom',
          path: ['endpoints', name, 'proxy'],
          message: 'Required with proxyCredentials.',
        });
    const known = Object.keys(endpoints);
    for (const [name, team] of Object.entries(teams)) {
      const complain = (message: string, ...path: (string | number)[]) =>
        context.addIssue({ code: 'custom', path: ['teams', name, ...path], message });
      team.endpoints?.forEach((endpoint, index) => {
        if (!known.includes(endpoint))
          complain(`There is no endpoint "${endpoint}". ${suggest(endpoint, known)}`, 'endpoints', index);
      });
      const limit = limitBelowDefault({ ...lease, ...team.lease });
      if (limit) complain(`The default lease would be longer than ${limit}.`, 'lease');
    }
  });

/** An endpoint as the functions get it: named, and with the text of its `caFile`. */
export type Endpoint = z.infer<typeof EndpointConfig> & { name: string; ca?: string };

export function orgOf(endpoint: Endpoint): string | undefined {
  return 'org' in endpoint ? endpoint.org : undefined;
}

export type Config = Omit<z.infer<typeof ConfigFile>, 'endpoints' | 'oidc'> & {
  endpoints: Endpoint[];
  oidc?: Oidc;
};

export function teamNames({ teams }: Config): string[] {
  return teams ? Object.keys(teams) : [DEFAULT_TEAM];
}

const teamWithNoSettings = Team.parse({});

/** A team that was taken out of the configuration still has its records, which only administrators see. */
export function teamOf({ teams = {} }: Config, name: string): Team {
  return (Object.hasOwn(teams, name) ? teams[name] : undefined) ?? teamWithNoSettings;
}

export function leasePolicyOf(config: Config, team: string): LeasePolicy {
  return { ...config.lease, ...teamOf(config, team).lease };
}

/** Each with the setting that names it. One with no team hears of every team. */
export function allChannels({ notify, teams = {} }: Config) {
  return [
    ...notify.map((channel, index) => ({ channel, team: undefined, path: `notify[${index}]` })),
    ...Object.entries(teams).flatMap(([team, own]) =>
      own.notify.map((channel, index) => ({ channel, team, path: `teams.${team}.notify[${index}]` })),
    ),
  ];
}

/** The company's first, each in the configured order. */
export function allHooks({ hooks, teams = {} }: Pick<Config, 'hooks' | 'teams'>): ConfiguredHook[] {
  return [
    ...hooks.map((hook, index) => ({ ...hook, key: hook.name, path: `hooks[${index}]` })),
    ...Object.entries(teams).flatMap(([team, own]) =>
      own.hooks.map((hook, index) => ({
        ...hook,
        key: `${team}/${hook.name}`,
        team,
        path: `teams.${team}.hooks[${index}]`,
      })),
    ),
  ];
}

export function hasChannels(config: Config): boolean {
  return allChannels(config).length > 0 || config.mail !== undefined;
}

/** Where credentials are read from, by the setting that names each. */
export function credentialSources(
  config: Config,
): Record<'platforms' | 'channels' | 'hooks' | 'signIn', { path: string; source: CredentialSource }[]> {
  const { endpoints, mail, oidc } = config;
  const ofChannels = allChannels(config).flatMap(({ channel, path }) => {
    const { kind, address, headers } = recipientOf(channel);
    return [
      ...(typeof address === 'string' ? [] : [{ path: `${path}.${kind}`, source: address }]),
      ...(headers ? [{ path: `${path}.headers`, source: headers }] : []),
    ];
  });
  return {
    platforms: endpoints.flatMap(({ name, credentials, proxyCredentials }) => [
      { path: `endpoints.${name}.credentials`, source: credentials },
      ...(proxyCredentials ? [{ path: `endpoints.${name}.proxyCredentials`, source: proxyCredentials }] : []),
    ]),
    signIn: oidc?.proxyCredentials ? [{ path: 'oidc.proxyCredentials', source: oidc.proxyCredentials }] : [],
    hooks: allHooks(config).flatMap(({ webhook, headers, path }) => [
      ...(typeof webhook === 'object' ? [{ path: `${path}.webhook`, source: webhook }] : []),
      ...(headers ? [{ path: `${path}.headers`, source: headers }] : []),
    ]),
    channels: [
      ...ofChannels,
      ...(mail?.credentials ? [{ path: 'mail.credentials', source: mail.credentials }] : []),
    ],
  };
}

/** The address that email comes from. Nothing, if none is sent. */
export function senderOf(config: Config): string | undefined {
  return config.mail?.from ?? allChannels(config).find(({ channel }) => channel.email)?.channel.email;
}
