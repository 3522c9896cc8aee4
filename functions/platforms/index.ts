import type { Adapter, Sessions, Subject } from '../lifecycle/ports/adapter.ts';
import type { Http } from './http.ts';
import type { PlatformName } from './manifests.ts';
import { azureAdapter } from './azure/adapter.ts';
import { vcdAdapter } from './vcd/adapter.ts';
import { vra7Adapter } from './vra7/adapter.ts';
import { vra8Adapter } from './vra8/adapter.ts';

export const adapters: Record<PlatformName, (http: Http, sessions: Sessions, subject: Subject) => Adapter> = {
  vra8: vra8Adapter,
  vra7: vra7Adapter,
  vcd: vcdAdapter,
  azure: azureAdapter,
};
