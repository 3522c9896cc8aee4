import * as z from 'zod';
import { Refusal } from '../../../model/problem.ts';
import type { Subject } from '../../lifecycle/ports/adapter.ts';
import type { CallKind } from '../call-kind.ts';
import type { ArmApi } from './api.ts';
import { deploy, findDeploy, followDeploy, prepareDeploy } from './deploy.ts';
import { findWrite } from './find.ts';
import {
  DeployKeys,
  type DeployRequest,
  type MachineRequest,
  type PlatformRequest,
  type TemplateRun,
  WriteKeys,
  type WriteRequest,
} from './requests.ts';
import { prepareWrite } from './prepare.ts';
import { notingResize } from './sizes.ts';
import { askWhatIf, followWhatIf } from './what-if.ts';
import { followWrite, sendWrite } from './writes.ts';

interface Scope {
  api: ArmApi;
  subject: Subject;
}

/** Changes one resource. A request that has to read its machine first becomes one too. */
const write: CallKind<Scope, WriteRequest | MachineRequest, WriteKeys, WriteRequest> = {
  recoveryKeys: WriteKeys,

  async prepare({ api }, given) {
    const request = await prepareWrite(api, given);
    return { request, recoveryKeys: { kind: 'write', id: request.id, sign: request.sign } };
  },

  submit: ({ api }, request, call) => sendWrite(api, request, call),
  find: ({ api }, keys, call) => findWrite(api, keys, call),
  follow: async ({ api, subject }, keys, _, call) =>
    notingResize(await followWrite(api, keys, call), keys, subject),
};

/** Runs a template. */
const deployment: CallKind<Scope, DeployRequest, DeployKeys> = {
  recoveryKeys: DeployKeys,
  prepare: ({ api }, request) => prepareDeploy(api, request),
  submit: ({ api }, request, call) => deploy(api, request, call),
  find: ({ api }, keys, call) => findDeploy(api, keys, call),
  follow: ({ api, subject }, keys, _, call) => followDeploy(api, subject, keys, call),

  // Nothing else can be cancelled. What it has built stays, and is in the ledger.
  async stop({ api }, { id }) {
    await api.write({ method: 'POST', id, action: 'cancel' });
  },
};

/** What changes nothing needs no search, and can be sent again. */
const harmless = {
  recoveryKeys: z.object({}),
  prepare: <Given>(_: Scope, request: Given) => Promise.resolve({ request, recoveryKeys: {} }),
  find: () => Promise.resolve('not-there' as const),
};

/** Asks what a template would do. */
const whatIf: CallKind<Scope, TemplateRun, Record<string, never>> = {
  ...harmless,
  submit: ({ api }, request) => askWhatIf(api, request),
  follow: ({ api }, _, handle) => followWhatIf(api, handle),
};

/** Sends nothing. It fails as a call, so that a teardown goes on with the rest and its receipt says why. */
const decline: CallKind<Scope, { why: string }, Record<string, never>> = {
  ...harmless,
  submit: (_, { why }) => Promise.reject(new Refusal('wrong-state', why)),
  follow: () => Promise.resolve({ state: 'unseen' }),
};

/** None has a `recognise`: Tenure names all that it makes, so every id is known beforehand. */
export const callKinds = {
  write,
  resize: write,
  'add-disk': write,
  snapshot: write,
  spare: write,
  restart: write,
  deploy: deployment,
  'what-if': whatIf,
  decline,
} satisfies Record<PlatformRequest['kind'], unknown>;
