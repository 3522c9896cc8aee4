// Guest customization, which is how a static address, a host name, a password or a script gets into the guest.
import { invalidInput } from '../../../model/problem.ts';
import type { MachineSpec } from '../../../model/spec.ts';
import { modeOf } from './networks.ts';
import type { Recipe } from './recipes.ts';
import { all, type Element, fields, section, type Tree } from './xml.ts';

type Settings = Record<string, string | boolean | undefined>;

/** In the schema's order. */
const names = `Enabled ChangeSid JoinDomainEnabled UseOrgSettings DomainName DomainUserName DomainUserPassword
  MachineObjectOU AdminPasswordEnabled AdminPasswordAuto AdminPassword AdminAutoLogonEnabled AdminAutoLogonCount
  ResetPasswordRequired CustomizationScript ComputerName`.split(/\s+/);

export function customizationOf(vm: Element): Record<string, string> {
  const settings = all(vm, 'GuestCustomizationSection/*').map((child): [string, string] => [
    child.localName ?? '',
    child.textContent ?? '',
  ]);
  return Object.fromEntries(settings.filter(([name]) => names.includes(name) && name !== 'ComputerName'));
}

const scriptOf = ({ userData }: MachineSpec, { cloudInit }: Recipe) => (cloudInit ? undefined : userData);

/** The fields of a spec that do nothing unless the guest is customized. */
function fieldsNeedingIt(spec: MachineSpec, recipe: Recipe): string[] {
  const { enabled, ...given } = spec.customization ?? {};
  return [
    ...(spec.hostname ? ['hostname'] : []),
    ...(scriptOf(spec, recipe) ? ['userData'] : []),
    ...Object.entries(given).flatMap(([name, value]) => (value ? `customization.${name}` : [])),
    ...(spec.networks ?? []).flatMap((wanted, index) =>
      modeOf(wanted, recipe.networks[index]) === 'POOL' ? `networks[${index}]` : [],
    ),
  ];
}

export function checkCustomization(spec: MachineSpec, recipe: Recipe, field: string): void {
  const [unmet] = spec.customization?.enabled === false ? fieldsNeedingIt(spec, recipe) : [];
  if (unmet) {
    const message = unmet.startsWith('networks')
      ? 'An address from the pool reaches the guest only through customization. Turn that on, or give addressing: dhcp.'
      : 'This needs customization, which is turned off.';
    throw invalidInput({ path: `${field}.${unmet}`, message });
  }
  if (
    spec.customization?.mustChangePassword &&
    String(settingsFor(spec, recipe).AdminPasswordEnabled) !== 'true'
  ) {
    throw invalidInput({
      path: `${field}.customization.mustChangePassword`,
      message: 'This is about a password that vCD sets. Give adminPassword or generatePassword.',
    });
  }
}

/** A section that we send replaces all the template's settings. */
export function customizationSection(spec: MachineSpec, recipe: Recipe): Tree {
  const settings = settingsFor(spec, recipe);
  return section(
    'GuestCustomizationSection',
    {},
    fields(Object.fromEntries(names.map((name) => [name, settings[name]]))),
  );
}

function settingsFor(spec: MachineSpec, recipe: Recipe): Settings {
  const { enabled, changeSid, mustChangePassword } = spec.customization ?? {};
  const template = recipe.customization;
  const isOnAlready = template.Enabled === 'true';
  const isNeeded = fieldsNeedingIt(spec, recipe).length > 0 || spec.networks?.some(({ address }) => address);
  // Settings that lay idle in the template must not wake up: one would replace the root password with one that nobody is told.
  const inherited = isOnAlready
    ? template
    : {
        ChangeSid: template.ChangeSid,
        JoinDomainEnabled: false,
        AdminPasswordEnabled: false,
        AdminPasswordAuto: false,
      };
  const settings: Settings = { ...inherited, ...passwordSettings(spec), ...domainSettings(spec) };
  return {
    ...settings,
    Enabled: enabled ?? (isOnAlready || Boolean(isNeeded)),
    ChangeSid: changeSid ?? settings.ChangeSid,
    ResetPasswordRequired: mustChangePassword ?? settings.ResetPasswordRequired,
    // The schema asks for a script's line breaks as carriage returns.
    CustomizationScript: scriptOf(spec, recipe)?.replaceAll(/\r?\n/g, '\r') ?? settings.CustomizationScript,
    ComputerName: spec.hostname ?? computerNameFrom(spec.name),
  };
}

function passwordSettings({
  customization: { adminPassword, generatePassword } = {},
}: MachineSpec): Settings {
  if (adminPassword === undefined && generatePassword === undefined) return {};
  const isSet = adminPassword !== undefined || generatePassword;
  return {
    AdminPasswordEnabled: isSet,
    AdminPasswordAuto: generatePassword ?? false,
    AdminPassword: adminPassword,
    // These are about the password that vCD sets.
    ...(!isSet && {
      AdminAutoLogonEnabled: undefined,
      AdminAutoLogonCount: undefined,
      ResetPasswordRequired: undefined,
    }),
  };
}

function domainSettings({ customization: { domain } = {} }: MachineSpec): Settings {
  if (!domain) return {};
  const own = domain === 'organization' ? undefined : domain;
  return {
    JoinDomainEnabled: true,
    UseOrgSettings: !own,
    DomainName: own?.name,
    DomainUserName: own?.username,
    DomainUserPassword: own?.password,
    MachineObjectOU: own?.ou,
  };
}

function computerNameFrom(name: string): string {
  const label = name.replaceAll(/[._]/g, '-').replace(/^\d+$/, 'vm-$&').slice(0, 63);
  return label.replaceAll(/^-+|-+$/g, '') || 'vm';
}
