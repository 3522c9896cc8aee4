// Every platform's manifest. The configuration and the clients read these, so nothing here may import an adapter.
import * as z from 'zod';
import type { ActionName } from '../../model/actions.ts';
import type { Manifest } from '../../model/manifest.ts';
import type { AdapterData } from '../../model/observation.ts';
import { azure } from './azure/manifest.ts';
import { vcd } from './vcd/manifest.ts';
import { vra7 } from './vra7/manifest.ts';
import { vra8 } from './vra8/manifest.ts';

const manifests = { vra8, vra7, vcd, azure };

export type PlatformName = keyof typeof manifests;
export const platformNames = Object.keys(manifests) as PlatformName[];

type Settings = (typeof manifests)[PlatformName]['settings'];

export const EndpointConfig = z.discriminatedUnion(
  'platform',
  Object.values(manifests).map(({ settings }) => settings) as [Settings, ...Settings[]],
);

/** Nothing, for a platform that a newer release has added. */
export function manifestOf(platform: PlatformName): Manifest;
export function manifestOf(platform: string): Manifest | undefined;
export function manifestOf(platform: string): Manifest | undefined {
  return Object.hasOwn(manifests, platform) ? manifests[platform as PlatformName] : undefined;
}

/** Why a deployment can never take an action, with the nearest alternative. */
export function whyUnsupported(
  { platform, adapterState }: { platform: string; adapterState: AdapterData },
  action: ActionName,
): string | undefined {
  const support = manifestOf(platform)?.support(adapterState);
  if (support?.actions.includes(action)) return undefined;
  return support?.instead[action] ?? `Tenure has no ${action} on ${platform}.`;
}
