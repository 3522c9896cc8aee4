// Pausing what is automatic, and where its notices go.
import { pause, resume, standingPauses } from '../../lifecycle/automation/pauses.ts';
import { listChannels, showChannelTest, testChannels } from '../../lifecycle/notices/channels.ts';
import type { ApiRequest } from './request.ts';
import { ok, type Reply, route } from './route.ts';

async function showPauses({ services }: ApiRequest): Promise<Reply> {
  return ok({ items: await standingPauses(services) });
}

const list = route({
  method: 'GET',
  path: '/pause',
  id: 'listPauses',
  summary: 'List the pauses and freezes that are in force or booked',
  description: 'Lists those that affect the caller’s teams.',
  gives: ['Pause'],
  answer: showPauses,
});

const pauseAutomation = route({
  method: 'POST',
  path: '/pause',
  id: 'pause',
  summary: 'Pause leases and schedules, or freeze every change',
  description: 'For administrators. The answer lists the pauses that are then in force or booked.',
  body: 'PauseRequest',
  gives: ['Pause'],
  refuses: ['queue-full'],
  async answer(request, read) {
    request.requireAdmin('pause');
    read.query();
    await pause(request.services, read.body(), request.caller.name);
    return showPauses(request);
  },
});

const resumeAutomation = route({
  method: 'POST',
  path: '/resume',
  id: 'resume',
  summary: 'End a pause or a freeze, or give up a booking',
  description: 'For administrators. The answer lists the pauses that are still in force or booked.',
  body: 'PauseScope',
  gives: ['Pause'],
  refuses: ['wrong-state'],
  async answer(request, read) {
    request.requireAdmin('resume');
    read.query();
    await resume(request.services, read.body(), request.caller.name);
    return showPauses(request);
  },
});

const channels = route({
  method: 'GET',
  path: '/channels',
  id: 'listChannels',
  summary: 'List where notices go',
  description: 'For administrators. A webhook comes with its signing secret.',
  gives: ['Channel'],
  async answer(request) {
    request.requireAdmin('see the channels');
    return ok({ items: await listChannels(request.services) });
  },
});

const sendTest = route({
  method: 'POST',
  path: '/channel-tests',
  id: 'testChannels',
  summary: 'Send a test notice on every channel',
  description: 'For administrators. Poll the test until it is done. A channel that fails is not tried again.',
  gives: 'ChannelTest',
  async answer(request, read) {
    request.requireAdmin('test the channels');
    read.query();
    return ok(await testChannels(request.services, request.caller.name));
  },
});

const showTest = route({
  method: 'GET',
  path: '/channel-tests/{id}',
  id: 'getChannelTest',
  summary: 'Show what became of a test notice',
  description: 'For administrators. A test is kept for two days.',
  gives: 'ChannelTest',
  async answer(request) {
    request.requireAdmin('test the channels');
    return ok(await showChannelTest(request.services, request.param('id')));
  },
});

export const automationRoutes = [list, pauseAutomation, resumeAutomation, channels, sendTest, showTest];
