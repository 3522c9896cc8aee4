// Where a hook answers later. It takes no token, since its address holds a secret.
import type { APIGatewayProxyEventV2 } from 'aws-lambda';
import * as z from 'zod';
import { HookCallback } from '../../../model/hooks.ts';
import { takeCallback } from '../../lifecycle/hooks/callback.ts';
import type { Ports } from '../../lifecycle/services.ts';
import { SERVICE_RIGHTS } from '../../rules/teams/rights.ts';
import { bodyOf } from './request.ts';
import type { OpenRoute } from './route.ts';

export const callbackRoute: OpenRoute = {
  method: 'POST',
  path: '/callbacks/{name}',
  id: 'answerHook',
  summary: 'Give a hook’s answer',
  description:
    'Post to the `callbackUrl` that the hook was sent. That address works once, takes no bearer token, and is not under /iam/v1.',
  query: { token: z.string() },
  body: 'HookCallback',
  gives: 'Acknowledgement',
  isOpen: true,
  async answer(ports: Ports, event: APIGatewayProxyEventV2) {
    const token = new URLSearchParams(event.rawQueryString).get('token') ?? '';
    const read = () => bodyOf(event, HookCallback);
    await takeCallback({ ...ports, rights: SERVICE_RIGHTS }, event.pathParameters?.name ?? '', token, read);
    return { accepted: true };
  },
};
