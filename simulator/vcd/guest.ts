// What the operating system of a machine is told when it starts for the first time.
import type { Guest, Vm } from './entities.ts';

const decoded = (text: string | undefined) => text && Buffer.from(text, 'base64').toString();

export function guestAtFirstStart(vm: Vm): Guest {
  const properties = Object.fromEntries(
    (vm.properties ?? []).flatMap((property) => {
      const name = [property.class, property.key, property.instance].filter(Boolean).join('.');
      const value = property.value ?? property.default;
      return value ? [[name, value] as const] : [];
    }),
  );
  // cloud-init reads an image's own user-data property, or else the machine's extra configuration.
  const { 'guestinfo.userdata': userData, 'guestinfo.userdata.encoding': encoding } = vm.extraConfig;
  const cloudInit =
    decoded(properties['user-data']) ?? (encoding === 'base64' ? decoded(userData) : userData);
  return { addresses: [], properties, cloudInit, ...(vm.customization.Enabled === 'true' && customized(vm)) };
}

/** Only customization takes a static address into the guest. */
function customized({ uuid, nics, customization: settings }: Vm): Partial<Guest> {
  const password = settings.AdminPasswordAuto === 'true' ? `generated-${uuid}` : settings.AdminPassword;
  const domain = settings.UseOrgSettings === 'true' ? 'acme.example' : settings.DomainName;
  return {
    addresses: nics.flatMap(({ mode, address }) => (mode !== 'DHCP' && address) || []),
    hostname: settings.ComputerName,
    password: settings.AdminPasswordEnabled === 'true' ? password : undefined,
    domain: settings.JoinDomainEnabled === 'true' ? domain : undefined,
    script: settings.CustomizationScript,
  };
}
