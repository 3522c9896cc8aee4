import type { PlatformCheck } from '../../../model/checkup.ts';

export interface Probe {
  /** Says what it found, or throws a Refusal or TryLater. It changes nothing on the platform. */
  run(): Promise<string>;
  /** What to do if it throws. */
  remedy: string;
}

export type Checkup = Record<PlatformCheck, Probe>;
