import type { PlatformName } from '../../model/config.ts';
import type { Adapter, Sessions, Subject } from '../lifecycle/ports/adapter.ts';
import type { Http } from './http.ts';
import { vcdAdapter } from './vcd/adapter.ts';
import { vra8Adapter } from './vra8/adapter.ts';

export const adapters: Record<PlatformName, (http: Http, sessions: Sessions, subject: Subject) => Adapter> = {
  vra8: vra8Adapter,
  vcd: vcdAdapter,
};
