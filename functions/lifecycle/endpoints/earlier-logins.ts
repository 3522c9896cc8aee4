// Format 1 did not record where a deployment was. Its stored session tells where its endpoint last logged in.
import type { EarlierLoginRecord } from '../../../model/installation.ts';
import type { Services } from '../services.ts';

/** What a stored session says of the settings that it came from. */
export interface Login {
  /** Of the address and credentials, so that a session never outlives a change to either. */
  fingerprint: string;
  /** With the organization, tenant or subscription. Format 1 did not store it. */
  address?: string;
}

/** Keeps a session's fingerprint if it is from format 1, since the next login replaces the session. */
export async function keepEarlierLogin(
  { store, encryptor }: Pick<Services, 'store' | 'encryptor'>,
  endpoint: string,
  stored: Login | undefined,
  present?: Required<Login>,
): Promise<EarlierLoginRecord | undefined> {
  const context = `earlier-login#${endpoint}` as const;
  return store.earlierLogins.replace(endpoint, async (kept) => {
    const isEarlier = stored !== undefined && stored.address === undefined;
    kept ??= isEarlier
      ? { endpoint, fingerprint: await encryptor.encrypt(stored.fingerprint, context) }
      : undefined;
    if (!kept || kept.address || !present) return kept;
    return (await encryptor.decrypt(kept.fingerprint, context)) === present.fingerprint
      ? { ...kept, address: present.address }
      : kept;
  });
}
