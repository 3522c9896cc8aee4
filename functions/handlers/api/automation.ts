// Pausing what is automatic, and where its notices go.
import { PauseRequest, PauseScope } from '../../../model/pause.ts';
import { listChannels } from '../../lifecycle/automation/notices.ts';
import { pause, pausesInForce, resume } from '../../lifecycle/automation/pauses.ts';
import type { ApiRequest } from './request.ts';
import { ok, type Reply, type Route } from './route.ts';

async function show({ services }: ApiRequest): Promise<Reply> {
  return ok({ items: await pausesInForce(services) });
}

async function pauseAutomation(request: ApiRequest): Promise<Reply> {
  request.requireAdmin('pause');
  request.query({});
  await pause(request.services, request.body(PauseRequest), request.caller.name);
  return show(request);
}

async function resumeAutomation(request: ApiRequest): Promise<Reply> {
  request.requireAdmin('resume');
  request.query({});
  await resume(request.services, request.body(PauseScope), request.caller.name);
  return show(request);
}

async function channels(request: ApiRequest): Promise<Reply> {
  request.requireAdmin('see the channels');
  return ok({ items: await listChannels(request.services) });
}

export const automationRoutes: Route[] = [
  ['GET', '/pause', show],
  ['POST', '/pause', pauseAutomation],
  ['POST', '/resume', resumeAutomation],
  ['GET', '/channels', channels],
];
