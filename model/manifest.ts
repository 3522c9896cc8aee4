// What is known of a platform without talking to it. Each platform's folder has one of these.
import * as z from 'zod';
import type { ActionName } from './actions.ts';
import { CredentialSource, ProxyAddress, SecureAddress } from './address.ts';
import { Text, wholeNumber } from './fields.ts';
import type { AdapterData } from './observation.ts';
import { Rates } from './rates.ts';

/** The settings that every endpoint has. */
export const connection = {
  url: SecureAddress,
  placement: Text.optional(),
  credentials: CredentialSource,
  caFile: z.string().min(1).optional(),
  proxy: ProxyAddress.optional(),
  /** Holds the username and password that the proxy asks for. */
  proxyCredentials: CredentialSource.optional(),
  concurrency: wholeNumber(1, 1000).default(20),
  timeoutSeconds: wholeNumber(1, 120).default(30),
  settleSeconds: wholeNumber(0, 3600).default(30),
  rates: Rates.optional(),
};

export const ADDRESS_QUESTION = 'The platform’s address, such as https://cloud.example.com';

/** Every platform takes these. An expired deployment is destroyed only once its machines have stopped. */
export const basicActions = [
  'provision',
  'import',
  'apply',
  'repair-drift',
  'accept-drift',
  'refresh',
  'power-on',
  'power-off',
  'extend-lease',
  'renew-lease',
  'run-hooks',
  'destroy',
  'recycle',
  'restore',
  'release',
] as const satisfies ActionName[];

/** A state can be huge, so only these are read of each resource. */
export type IdAttribute = 'id' | 'deployment_id' | 'href';

export interface Support<Action extends ActionName = ActionName> {
  /** An action that is not listed is refused. */
  actions: readonly Action[];
  /** What to tell someone who asks for one that is not, with the nearest alternative. */
  instead: Partial<Record<ActionName, string>>;
}

/** Where a platform's traffic holds what a recording must not. The first three are tried on each request and
 * field together, such as `GET /iaas/api/machines content.name`. */
export interface Privacy {
  /** Of hosts, users and machines, and of what is named after a machine. */
  names: RegExp;
  /** Inputs and user data. */
  secrets: RegExp;
  /** Written by people, and not looked for elsewhere. */
  freeText?: RegExp;
  /** Finds names inside other values. It is global. */
  namesInIds?: RegExp;
  /** Captures the platform's own words inside a value, which stay even if a machine is called the same. */
  ownWords?: RegExp;
}

export interface Manifest {
  /** An endpoint's entry in the configuration. Its `platform` is the platform's name. */
  settings: z.ZodObject<{ platform: z.ZodLiteral<string> }>;
  /** The settings that `tenure init` cannot do without, each with the question that asks for it. */
  questions: Record<string, string>;
  /** The shapes that its credentials can have, in words. */
  credentials: string;
  /** The types of resource that an import takes from Terraform's state, each with the attributes that may hold its id. */
  terraformTypes: Record<string, IdAttribute[]>;
  /** What a deployment can be asked, given what the adapter noted of it when it was made. */
  support: (adapterState: AdapterData) => Support;
  privacy: Privacy;
  /** Set where a spec gives a template of its own, and names nothing in a catalog: what people call such a template. */
  takesTemplates?: string;
  hasCatalogVersions?: true;
  /** Discovery lists one placement, and not all that the account sees. */
  listsOnePlacement?: true;
  /** A new disk takes `constraints` and `properties`. */
  placesDisks?: true;
  /** A catalog item's machines take `properties`. */
  takesComponentProperties?: true;
  /** Inputs come in groups, and each input in a group is changed by itself. */
  nestsInputs?: true;
  /** Taking a snapshot of a machine replaces the one that it has. */
  holdsOneSnapshot?: true;
  /** A machine that Tenure makes starts at once, so it is made only when it may start. */
  startsNewMachines?: true;
  /** One call can add or remove several machines, so that queued operations gain from sharing it. */
  sharesCalls?: true;
  /** Its adapter can `glance` at all deployments, so that those which are refreshed together share a listing. */
  listsFleet?: true;
  /** A machine that is off and still has its processors and memory is paid for. */
  billsWhileAllocated?: true;
}
