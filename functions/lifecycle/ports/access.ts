// Which installation an endpoint reaches, and as whom.
import type { Installation } from '../../../model/installation.ts';

export type Identity = Omit<Installation, 'address'>;

/** What the stored sessions tell of an endpoint's past. It takes no request to the platform. */
export interface LoginHistory {
  /** Where format 1 last logged in under this name, if that can be told. */
  earlierAddress(endpoint: string): Promise<string | undefined>;

  /**
   * Whether the endpoint of this name, which is no longer configured, last logged in at this address with these
   * credentials. Its session is then carried on, since it may hold the only refresh token that still works.
   */
  inheritFrom(endpoint: string): Promise<boolean>;
}

export interface Access extends LoginHistory {
  /** The platform is asked once for each login. */
  identify(): Promise<Identity>;

  /** Set if the subject's own ids show that it belongs outside what this endpoint is set to. */
  isOutOfScope?: boolean;
}
