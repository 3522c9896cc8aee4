// The types of resource that Tenure takes over.
import { manifestOf, type PlatformName, platformNames } from '../../functions/platforms/manifests.ts';
import type { IdAttribute } from '../../model/manifest.ts';

export function platformOf(type: string): PlatformName | undefined {
  return platformNames.find((name) => Object.hasOwn(manifestOf(name).terraformTypes, type));
}

/** The attributes that may hold its platform id, the best first. */
export function idAttributesOf(type: string): IdAttribute[] {
  const platform = platformOf(type);
  return (platform && manifestOf(platform).terraformTypes[type]) ?? [];
}
