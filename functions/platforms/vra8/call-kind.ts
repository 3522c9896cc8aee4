import type { AdapterData } from '../../../model/observation.ts';
import type { CallKind } from '../call-kind.ts';
import type { Vra8Api } from './api.ts';

/** One way of asking vRA for something. Each has its own answer, its own trace and its own statuses. */
export function defineCall<PlatformRequest, Keys extends AdapterData>(
  kind: CallKind<Vra8Api, PlatformRequest, Keys>,
): CallKind<Vra8Api, PlatformRequest, Keys> {
  return kind;
}
