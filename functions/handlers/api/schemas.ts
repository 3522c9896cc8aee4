// The schemas that routes take and give, by their names in the OpenAPI document.
import * as z from 'zod';
import { ActionRequest, Resolution } from '../../../model/actions.ts';
import {
  CatalogEntry,
  Deployment,
  EndpointSummary,
  Event,
  KeptDiskView,
  Offer,
  Operation,
  Plan,
  SnapshotView,
} from '../../../model/api.ts';
import { EndpointCheck, InstallationCheck } from '../../../model/checkup.ts';
import { Found, Importable, ImportSpec, Whereabouts } from '../../../model/import.ts';
import { ChannelTest, ChannelView } from '../../../model/notices.ts';
import { Offering, OfferingView } from '../../../model/offering.ts';
import { Pause, PauseRequest, ResumeRequest } from '../../../model/pause.ts';
import { Problem } from '../../../model/problem.ts';
import { UsageReport, WasteReport } from '../../../model/reports.ts';
import {
  Rollout,
  RolloutCancellation,
  RolloutPlan,
  RolloutRequest,
  RolloutResumption,
  RolloutSummary,
} from '../../../model/rollout.ts';
import { ScheduleFile, SchedulePreview } from '../../../model/schedule.ts';
import { Summary } from '../../../model/search.ts';
import { SignIn } from '../../../model/sign-in.ts';
import { DeploymentFile, DeploymentPatch } from '../../../model/spec.ts';
import { Reading } from '../../../model/survey.ts';
import { Confirmation, Decision, Me, TeamView } from '../../../model/teams.ts';
import { HookCallback, HookSkip, HookView } from '../../../model/hooks.ts';

export const schemas = {
  Acknowledgement: z.object({ accepted: z.literal(true) }),
  ActionRequest,
  CatalogEntry,
  Channel: ChannelView,
  ChannelTest,
  Confirmation,
  Decision,
  Deployment,
  DeploymentPatch,
  DeploymentSpec: DeploymentFile,
  Endpoint: EndpointSummary,
  EndpointCheck,
  Event,
  Found,
  Hook: HookView,
  HookCallback,
  HookSkip,
  Importable,
  ImportSpec,
  InstallationCheck,
  KeptDisk: KeptDiskView,
  Me,
  Offer,
  Offering: OfferingView,
  OfferingFile: Offering,
  OpenApi: z.looseObject({ openapi: z.string() }),
  Operation,
  Pause,
  PauseRequest,
  PauseScope: ResumeRequest,
  Reading,
  Plan: Plan.partial({ planId: true }),
  Problem,
  Resolution,
  Rollout,
  RolloutCancellation,
  RolloutPlan,
  RolloutRequest,
  RolloutResumption,
  RolloutSummary,
  Schedule: ScheduleFile,
  SchedulePreview,
  SignIn,
  Snapshot: SnapshotView,
  Summary,
  Team: TeamView,
  UsageReport,
  WasteReport,
  Whereabouts,
};
export type SchemaName = keyof typeof schemas;
