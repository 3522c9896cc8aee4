import * as z from 'zod';
import { Moment } from '../../../model/fields.ts';
import { Grouping } from '../../../model/reports.ts';
import { reportUsage } from '../../lifecycle/cost/usage-report.ts';
import { reportWaste } from '../../lifecycle/cost/waste-report.ts';
import { ok, route } from './route.ts';

const usage = route({
  method: 'GET',
  path: '/reports/usage',
  id: 'reportUsage',
  summary: 'Report hours, cost and savings for a period',
  description: 'Covers the caller’s teams. By default it is for this month so far, by team.',
  query: {
    from: Moment.optional(),
    to: Moment.optional(),
    by: Grouping.default('team'),
    team: z.string().optional(),
  },
  gives: 'UsageReport',
  refuses: ['too-large'],
  answer: async ({ services }, read) => ok(await reportUsage(services, read.query())),
});

const waste = route({
  method: 'GET',
  path: '/reports/waste',
  id: 'reportWaste',
  summary: 'List what costs money and may be unused',
  description:
    'Covers the caller’s teams. Administrators also get what each endpoint has that nobody manages.',
  query: { team: z.string().optional(), cursor: z.string().max(600).optional() },
  gives: 'WasteReport',
  answer: async ({ services }, read) => ok(await reportWaste(services, read.query())),
});

export const reportRoutes = [usage, waste];
