// Which API version to ask a resource with. A template can make any type, and each has versions of its own.
import * as z from 'zod';
import { parseJson } from '../http.ts';
import type { WireResponse } from '../transport.ts';
import { codesIn } from './errors.ts';
import { typeOf, types } from './ids.ts';

export const RESOURCES_VERSION = '2025-04-01';
export const COMPUTE_VERSION = '2026-03-01';
export const DISKS_VERSION = '2025-01-02';

/** By type or, failing that, by namespace. A provider lists a new version before every region serves it. */
const pinned: Record<string, string> = {
  [types.deployment]: RESOURCES_VERSION,
  [types.machine]: COMPUTE_VERSION,
  [types.disk]: DISKS_VERSION,
  [types.snapshot]: DISKS_VERSION,
  'microsoft.network': '2024-05-01',
  // Its stable versions cannot read a setting that has a name of its own.
  'microsoft.insights/diagnosticsettings': '2021-05-01-preview',
};

export const Provider = z.object({
  resourceTypes: z.array(
    z.object({ resourceType: z.string(), apiVersions: z.array(z.string()).default([]) }),
  ),
});
type Provider = z.infer<typeof Provider>;

/** A stable one if there is any. */
function newest(versions: string[]): string | undefined {
  const sorted = versions.toSorted();
  return sorted.findLast((version) => /^[\d-]+$/.test(version)) ?? sorted.at(-1);
}

export class ApiVersions {
  private readonly providers = new Map<string, Promise<Provider | undefined>>();
  private readonly corrected = new Map<string | undefined, string>();

  constructor(private readonly readProvider: (namespace: string) => Promise<Provider | undefined>) {}

  async of(id: string): Promise<string | undefined> {
    const type = typeOf(id);
    if (!type) return RESOURCES_VERSION;
    const [namespace = '', ...rest] = type.split('/');
    const known = this.corrected.get(type) ?? pinned[type] ?? pinned[namespace];
    if (known) return known;

    const provider = this.providers.get(namespace) ?? this.readProvider(namespace);
    this.providers.set(namespace, provider);
    const listed = (await provider)?.resourceTypes ?? [];
    // Providers leave out many child types, which then take their parent's versions.
    const entry = [rest.join('/'), rest[0]]
      .map((name) => listed.find(({ resourceType }) => resourceType.toLowerCase() === name))
      .find(Boolean);
    return newest(entry?.apiVersions ?? []);
  }

  /** If an answer turns a version down, it lists those that the region serves. One of them is used from then on. */
  correct(id: string, refused: string, { status, body }: WireResponse): string | undefined {
    if (status !== 400 || !codesIn(parseJson(body)).includes('NoRegisteredProviderFound')) return undefined;
    const served = /supported api-versions are '([^']*)'/.exec(body)?.[1]?.split(/,\s*/) ?? [];
    const version = newest(served.filter((other) => other !== refused));
    if (version) this.corrected.set(typeOf(id), version);
    return version;
  }
}
