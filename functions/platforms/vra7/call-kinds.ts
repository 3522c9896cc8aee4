// Every change goes the same way: get a template, fill it in, post it back with our marker, and follow the request.
import * as z from 'zod';
import type { AdapterData } from '../../../model/observation.ts';
import { Refusal } from '../../../model/problem.ts';
import type { CallKind, RequestIn } from '../call-kind.ts';
import type { Vra7Api } from './api.ts';
import { followItem, type ItemRequest, madeByAll, prepareItem } from './catalog.ts';
import {
  ActionKeys,
  type ActionRequest,
  followAction,
  prepareAction,
  recogniseAddition,
  UNTRACEABLE,
  wasDestroyed,
} from './day2.ts';
import { fileRequest, type Filing, findRequests } from './requests.ts';
import { checkIdle } from './resources.ts';
import { prepareRun, type RunRequest } from './run.ts';

/** `filter` narrows the search for the request. */
const ItemKeys = z.object({ filter: z.string() });

/** Requests a catalog item, which makes a deployment. */
const item: CallKind<Vra7Api, ItemRequest, z.infer<typeof ItemKeys>, Filing> = {
  recoveryKeys: ItemKeys,
  prepare: prepareItem,
  submit: async (api, filing, call) => ({ handle: await fileRequest(api, filing, call) }),

  async find(api, { filter }, { marker }) {
    const [handle] = await findRequests(api, marker, filter);
    return handle ? { handle } : 'not-there';
  },

  findAll: async (api, { filter }, { marker }) => madeByAll(api, await findRequests(api, marker, filter)),
  follow: (api, _, handle) => followItem(api, handle),
};

/** Requests an action that Tenure knows, on a deployment or a machine. */
const action: CallKind<Vra7Api, ActionRequest, ActionKeys, Filing & { deploymentId: string }> = {
  recoveryKeys: ActionKeys,
  prepare: prepareAction,

  async submit(api, filing, call) {
    try {
      return { handle: await fileRequest(api, filing, call) };
    } catch (error) {
      // No code tells a bad request from one that someone else's got in just ahead of.
      if (error instanceof Refusal) await checkIdle(api, filing.deploymentId);
      throw error;
    }
  },

  async find(api, keys, { marker }) {
    const [handle] = await findRequests(api, marker, keys.filter);
    if (handle) return { handle };
    return (await wasDestroyed(api, keys)) ? { handle: UNTRACEABLE } : 'not-there';
  },

  follow: followAction,
  recognise: recogniseAddition,
};

/** Requests an action that a user names. Once it has been looked up, it is like any other. */
const run: CallKind<Vra7Api, RunRequest, ActionKeys, Filing & { deploymentId: string }> = {
  ...action,
  prepare: prepareRun,
};

/** None has a `stop`, since no REST call is known to cancel a request. */
export const callKinds = { item, action, run };
export type PlatformRequest = RequestIn<typeof callKinds>;

export const kindOfStored = (keys: AdapterData) => ('resourceId' in keys ? 'action' : 'item');
