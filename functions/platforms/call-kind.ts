// An adapter's calls, by kind. Each kind says in one place what it stores, and how it is sent, found and followed.
import * as z from 'zod';
import type { AdapterData, Observation } from '../../model/observation.ts';
import type { Call, Expectation } from '../../model/records/call.ts';
import type { Accepted, AcceptedCall, Adapter, Made, Progress } from '../lifecycle/ports/adapter.ts';

/** `PlatformRequest` is what `choose` asks for, and `Prepared` what is then sent. `Adapter` explains each method. */
export interface CallKind<Api, PlatformRequest, Keys, Prepared = PlatformRequest> {
  /** What is stored with the call. An earlier release may have stored it, so this can only be widened. */
  recoveryKeys: z.ZodType<Keys>;
  prepare(
    api: Api,
    request: PlatformRequest,
  ): Promise<{ request: Prepared; recoveryKeys: Keys; expects?: Expectation; claims?: string[] }>;
  submit(api: Api, request: Prepared, call: Call): Promise<Accepted>;
  find(api: Api, keys: Keys, call: Call): Promise<Accepted | 'not-there' | 'cannot-tell'>;
  findAll?(api: Api, keys: Keys, call: Call): Promise<Made[]>;
  follow(api: Api, keys: Keys, handle: string, call: AcceptedCall): Promise<Progress>;
  stop?(api: Api, keys: Keys, handle: string): Promise<void>;
  recognise?(keys: Keys, call: Call, observation: Observation): string | undefined;
}

type AnyKind<Api> = CallKind<Api, unknown, AdapterData>;

/** The requests that a table of kinds takes, each with its kind's name. */
export type RequestIn<Kinds extends Record<string, Pick<AnyKind<never>, 'prepare'>>> = {
  [Name in keyof Kinds]: { kind: Name } & Parameters<Kinds[Name]['prepare']>[1];
}[keyof Kinds];

type Calls<PlatformRequest> = Pick<
  Adapter<PlatformRequest>,
  'prepare' | 'submit' | 'find' | 'findAll' | 'follow' | 'stop' | 'recognise'
>;

/**
 * The part of an adapter that hands each call to its kind, with its stored keys validated.
 * The kind's name is stored among those keys, unless `nameOf` can tell it from the others.
 */
export function callsOf<Api, Name extends string>(
  api: Api,
  kinds: Record<Name, AnyKind<Api>>,
  nameOf?: (keys: AdapterData) => NoInfer<Name>,
): Calls<{ kind: Name }> {
  const kindOf = ({ recoveryKeys }: Call) =>
    kinds[nameOf?.(recoveryKeys) ?? z.literal(Object.keys(kinds) as Name[]).parse(recoveryKeys.kind)];
  const keysOf = (call: Call) => kindOf(call).recoveryKeys.parse(call.recoveryKeys);
  const findAll = async (call: Call) => (await kindOf(call).findAll?.(api, keysOf(call), call)) ?? [];
  // A call that was refused before it was prepared has no keys.
  const hasKeys = ({ recoveryKeys }: Call) => Object.keys(recoveryKeys).length > 0;

  return {
    async prepare(request) {
      const ready = await kinds[request.kind].prepare(api, request);
      return nameOf ? ready : { ...ready, recoveryKeys: { kind: request.kind, ...ready.recoveryKeys } };
    },
    submit: (request, call) => kindOf(call).submit(api, request, call),
    find: (call) => kindOf(call).find(api, keysOf(call), call),
    ...(Object.values<AnyKind<Api>>(kinds).some((kind) => 'findAll' in kind) && { findAll }),
    follow: (call) => kindOf(call).follow(api, keysOf(call), call.handle, call),
    stop: async (call) => kindOf(call).stop?.(api, keysOf(call), call.handle),
    recognise: (call, seen) =>
      hasKeys(call) ? kindOf(call).recognise?.(keysOf(call), call, seen) : undefined,
  };
}
