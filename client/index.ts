// The typed client of Tenure's API.
import type { ActionRequest, Resolution } from '../model/actions.ts';
import type {
  CatalogEntry,
  Deployment,
  EndpointSummary,
  Event,
  KeptDiskView,
  Offer,
  Operation,
  Page,
  Plan,
  SnapshotView,
} from '../model/api.ts';
import type { HookSkip, HookView } from '../model/hooks.ts';
import type { Found, Importable, ImportSpec, Whereabouts } from '../model/import.ts';
import type { EndpointCheck, InstallationCheck } from '../model/checkup.ts';
import type { ChannelTest, ChannelView } from '../model/notices.ts';
import type { Offering, OfferingView } from '../model/offering.ts';
import type { Pause, PauseRequest, ResumeRequest } from '../model/pause.ts';
import type { UsageReport, WasteReport } from '../model/reports.ts';
import type {
  Rollout,
  RolloutCancellation,
  RolloutPlan,
  RolloutRequest,
  RolloutResumption,
  RolloutSummary,
} from '../model/rollout.ts';
import type { NamedSchedule, Schedule, SchedulePreview } from '../model/schedule.ts';
import type { FleetOrder, FleetView, Summary } from '../model/search.ts';
import type { SignIn } from '../model/sign-in.ts';
import type { DeploymentPatch, DeploymentSpec } from '../model/spec.ts';
import type { Reading } from '../model/survey.ts';
import type { Decision, Me, TeamView } from '../model/teams.ts';
import { type ChangeOptions, Connection, LONGEST_PAGE } from './connection.ts';
import { dearestFirst } from './cost.ts';

export {
  anonymous,
  ApiError,
  type Authentication,
  bearer,
  type ChangeOptions,
  ConnectionError,
} from './connection.ts';
export { type Remedy, type RemedyWording, wordsFor } from '../model/remedy.ts';

export interface ApplyOptions {
  /** Do nothing beyond this plan. */
  planId?: string;
  allowRestart?: boolean;
  allowDataLoss?: boolean;
  recreate?: boolean;
  /** For the audit trail. */
  reason?: string;
}

export interface Confirmed {
  /** Lose no more than this plan showed. */
  planId?: string;
}

export interface VersionedSchedule {
  schedule: NamedSchedule;
  /** As `ifMatch`, it keeps a save from undoing another person's. */
  version?: string;
}

export type * from '../model/api.ts';
export type { ActionRequest, DeploymentPatch, DeploymentSpec, EndpointCheck, Schedule };
export type { Pause, Rollout, RolloutPlan, RolloutRequest, RolloutSummary };
export type { CostChange, UsageLine, UsageReport, Waste, WasteReport } from '../model/reports.ts';
export type { HookAnswer, HookMessage } from '../model/hooks.ts';
export type { OfferingView, Summary };
/** What has a default may be left out. */
export type OfferingFile = Partial<Offering> & Pick<Offering, 'spec'>;
export type { Problem, ProblemCode } from '../model/problem.ts';

export interface DeploymentFilter {
  /** A whole name, machine, address, owner or tag, or the start of a name. */
  q?: string;
  team?: string;
  endpoint?: string;
  owner?: string;
  schedule?: string;
  status?: string;
  /** Each as `key=value`. All must match. */
  tag?: string[];
  show?: FleetView;
  power?: 'on' | 'off';
  order?: FleetOrder;
}

const deploymentPath = (name: string) => `/deployments/${encodeURIComponent(name)}`;
const endpointPath = (name: string) => `/endpoints/${encodeURIComponent(name)}`;
const schedulePath = (name: string) => `/schedules/${encodeURIComponent(name)}`;
const offeringPath = (name: string) => `/offerings/${encodeURIComponent(name)}`;
const rolloutPath = (id: string) => `/rollouts/${encodeURIComponent(id)}`;
const operationPath = (id: string) => `/operations/${encodeURIComponent(id)}`;

export class TenureClient extends Connection {
  /** Where and how people get a token. */
  signIn(): Promise<SignIn> {
    return this.send('GET', '/sign-in');
  }

  me(): Promise<Me> {
    return this.send('GET', '/me');
  }

  team(name: string): Promise<TeamView> {
    return this.send('GET', `/teams/${encodeURIComponent(name)}`);
  }

  provision(spec: DeploymentSpec, options?: ChangeOptions): Promise<Operation> {
    return this.send('POST', '/deployments', { body: spec, ...options });
  }

  planProvision(spec: DeploymentSpec): Promise<Plan> {
    return this.send('POST', '/deployments', { body: spec, query: { dryRun: true } });
  }

  apply(spec: DeploymentSpec, { idempotencyKey, ifMatch, ...query }: ChangeOptions & ApplyOptions = {}) {
    const call = { body: spec, query, idempotencyKey, ifMatch };
    return this.send<Operation | { changes: [] }>('PUT', deploymentPath(spec.name), call);
  }

  planApply(spec: DeploymentSpec, { recreate }: Pick<ApplyOptions, 'recreate'> = {}): Promise<Plan> {
    return this.send('PUT', deploymentPath(spec.name), { body: spec, query: { dryRun: true, recreate } });
  }

  /** A file that plans as no change. */
  spec(name: string): Promise<DeploymentSpec> {
    return this.send('GET', `${deploymentPath(name)}/spec`);
  }

  act(name: string, action: ActionRequest, options?: ChangeOptions): Promise<Operation> {
    return this.send('POST', `${deploymentPath(name)}/operations`, { body: action, ...options });
  }

  planAction(name: string, action: ActionRequest): Promise<Plan> {
    return this.send('POST', `${deploymentPath(name)}/operations`, { body: action, query: { dryRun: true } });
  }

  patch(name: string, patch: DeploymentPatch, options?: ChangeOptions): Promise<Deployment> {
    return this.send('PATCH', deploymentPath(name), { body: patch, ...options });
  }

  planPatch(name: string, patch: DeploymentPatch, options?: ChangeOptions): Promise<Plan> {
    return this.send('PATCH', deploymentPath(name), { body: patch, query: { dryRun: true }, ...options });
  }

  deployment(name: string): Promise<Deployment> {
    return this.send('GET', deploymentPath(name));
  }

  deployments(filter: DeploymentFilter = {}): Promise<Deployment[]> {
    return this.collect('/deployments', { ...filter });
  }

  /** For showing the first of a long list before the last has come. */
  deploymentPage(filter: DeploymentFilter, cursor?: string, limit = LONGEST_PAGE): Promise<Page<Deployment>> {
    return this.send('GET', '/deployments', { query: { ...filter, limit, cursor } });
  }

  summary(): Promise<Summary> {
    return this.send('GET', '/summary');
  }

  /** With `id`, those of an earlier holder of the name. */
  events(name: string, id?: string): Promise<Event[]> {
    return this.collect(`${deploymentPath(name)}/events`, { id });
  }

  endpoints(): Promise<EndpointSummary[]> {
    return this.collect('/endpoints');
  }

  /** The platform's own actions that `run` can start now. */
  async offers(name: string, machine?: string): Promise<Offer[]> {
    return (await this.send<Page<Offer>>('GET', `${deploymentPath(name)}/offers`, { query: { machine } }))
      .items;
  }

  async catalog(endpoint: string, placement?: string): Promise<CatalogEntry[]> {
    const path = `${endpointPath(endpoint)}/catalog`;
    return (await this.send<Page<CatalogEntry>>('GET', path, { query: { placement } })).items;
  }

  import(spec: ImportSpec, options?: ChangeOptions): Promise<Operation> {
    return this.send('POST', '/imports', { body: spec, ...options });
  }

  planImport(spec: ImportSpec): Promise<Plan> {
    return this.send('POST', '/imports', { body: spec, query: { dryRun: true } });
  }

  unmanaged(endpoint: string, placement?: string): Promise<Importable[]> {
    return this.collect(`${endpointPath(endpoint)}/unmanaged`, { placement });
  }

  /** The deployment that an id would be imported with, and whether Tenure has it already. */
  whereabouts(endpoint: string, platformId: string): Promise<Whereabouts> {
    return this.send('GET', `${endpointPath(endpoint)}/whereabouts`, { query: { platformId } });
  }

  checkInstallation(): Promise<InstallationCheck> {
    return this.send('GET', '/check');
  }

  checkEndpoint(endpoint: string, placement?: string): Promise<EndpointCheck> {
    return this.send('GET', `${endpointPath(endpoint)}/check`, { query: { placement } });
  }

  /** Managed or not. */
  async everythingOn(endpoint: string, placement?: string): Promise<Found[]> {
    return (await this.send<Page<Found>>('GET', `${endpointPath(endpoint)}/survey`, { query: { placement } }))
      .items;
  }

  reading(endpoint: string, platformId: string): Promise<Reading> {
    return this.send('GET', `${endpointPath(endpoint)}/reading`, { query: { platformId } });
  }

  keptDisks(filter: { endpoint?: string; team?: string; deployment?: string } = {}): Promise<KeptDiskView[]> {
    return this.collect('/disks', filter);
  }

  snapshots(filter: { endpoint?: string; team?: string; deployment?: string } = {}): Promise<SnapshotView[]> {
    return this.collect('/snapshots', filter);
  }

  keptDiskEvents(id: string): Promise<Event[]> {
    return this.events(`disk:${id}`);
  }

  deleteKeptDisk(id: string, { planId, ...options }: ChangeOptions & Confirmed = {}): Promise<Operation> {
    return this.send('DELETE', `/disks/${encodeURIComponent(id)}`, { query: { planId }, ...options });
  }

  planDeleteKeptDisk(id: string): Promise<Plan> {
    return this.send('DELETE', `/disks/${encodeURIComponent(id)}`, { query: { dryRun: true } });
  }

  operation(id: string): Promise<Operation> {
    return this.send('GET', operationPath(id));
  }

  /** Newest first. */
  operations({ deployment, status, most }: { deployment?: string; status?: string; most?: number } = {}) {
    return this.collect<Operation>(
      `${deployment ? deploymentPath(deployment) : ''}/operations`,
      { status },
      most,
    );
  }

  cancel(id: string): Promise<Operation> {
    return this.send('POST', `${operationPath(id)}/cancel`);
  }

  approve(id: string, decision: Decision = {}): Promise<Operation> {
    return this.send('POST', `${operationPath(id)}/approve`, { body: decision });
  }

  /** What an approval would let go ahead now. */
  planApproval(id: string): Promise<Plan> {
    return this.send('POST', `${operationPath(id)}/approve`, { body: {}, query: { dryRun: true } });
  }

  reject(id: string, decision: Decision = {}): Promise<Operation> {
    return this.send('POST', `${operationPath(id)}/reject`, { body: decision });
  }

  retry(id: string, { planId }: Confirmed = {}): Promise<Operation> {
    return this.send('POST', `${operationPath(id)}/retry`, { body: { planId } });
  }

  planRetry(id: string): Promise<Plan> {
    return this.send('POST', `${operationPath(id)}/retry`, { query: { dryRun: true } });
  }

  resolve(id: string, resolution: Resolution): Promise<Operation> {
    return this.send('POST', `${operationPath(id)}/resolve`, { body: resolution });
  }

  startRollout(request: RolloutRequest, options?: Pick<ChangeOptions, 'idempotencyKey'>): Promise<Rollout> {
    return this.send('POST', '/rollouts', { body: request, ...options });
  }

  planRollout(request: RolloutRequest): Promise<RolloutPlan> {
    return this.send('POST', '/rollouts', { body: request, query: { dryRun: true } });
  }

  /** With all of its items, unless `offset` or `limit` picks some. */
  rollout(id: string, query: { offset?: number; limit?: number } = {}): Promise<Rollout> {
    return this.send('GET', rolloutPath(id), { query });
  }

  /** Newest first. */
  rollouts({ most }: { most?: number } = {}): Promise<RolloutSummary[]> {
    return this.collect('/rollouts', {}, most);
  }

  cancelRollout(id: string, cancellation: RolloutCancellation = {}): Promise<Rollout> {
    return this.send('POST', `${rolloutPath(id)}/cancel`, { body: cancellation });
  }

  resumeRollout(id: string, resumption: RolloutResumption = {}): Promise<Rollout> {
    return this.send('POST', `${rolloutPath(id)}/resume`, { body: resumption });
  }

  offerings(): Promise<OfferingView[]> {
    return this.collect('/offerings');
  }

  offering(name: string): Promise<OfferingView> {
    return this.send('GET', offeringPath(name));
  }

  putOffering(
    name: string,
    offering: OfferingFile,
    { reason, ...options }: ChangeOptions & { reason?: string } = {},
  ): Promise<OfferingView> {
    return this.send('PUT', offeringPath(name), { body: offering, query: { reason }, ...options });
  }

  planPutOffering(name: string, offering: OfferingFile): Promise<Plan> {
    return this.send('PUT', offeringPath(name), { body: offering, query: { dryRun: true } });
  }

  deleteOffering(
    name: string,
    { reason, ...options }: ChangeOptions & { reason?: string } = {},
  ): Promise<OfferingView> {
    return this.send('DELETE', offeringPath(name), { query: { reason }, ...options });
  }

  planDeleteOffering(name: string): Promise<Plan> {
    return this.send('DELETE', offeringPath(name), { query: { dryRun: true } });
  }

  schedules(): Promise<NamedSchedule[]> {
    return this.collect('/schedules');
  }

  schedule(name: string): Promise<NamedSchedule> {
    return this.send('GET', schedulePath(name));
  }

  async scheduleWithVersion(name: string): Promise<VersionedSchedule> {
    const { answer, version } = await this.exchange('GET', schedulePath(name));
    return { schedule: answer as NamedSchedule, version };
  }

  putSchedule(
    name: string,
    schedule: Schedule,
    options?: Pick<ChangeOptions, 'ifMatch'>,
  ): Promise<NamedSchedule> {
    return this.send('PUT', schedulePath(name), { body: schedule, ...options });
  }

  planPutSchedule(name: string, schedule: Schedule): Promise<Plan> {
    return this.send('PUT', schedulePath(name), { body: schedule, query: { dryRun: true } });
  }

  deleteSchedule(name: string): Promise<NamedSchedule> {
    return this.send('DELETE', schedulePath(name));
  }

  /** The schedule need not have been saved. */
  previewSchedule(
    schedule: Schedule,
    query: { from?: string; count?: number } = {},
  ): Promise<SchedulePreview> {
    return this.send('POST', '/schedule-previews', { body: schedule, query });
  }

  /** By default for this month so far, by team. */
  usage(query: { from?: string; to?: string; by?: string; team?: string } = {}): Promise<UsageReport> {
    return this.send('GET', '/reports/usage', { query });
  }

  /** All of its pages, by currency and then the dearest first. */
  async waste(filter: { team?: string } = {}): Promise<WasteReport> {
    const pages: WasteReport[] = [];
    do {
      const query = { ...filter, cursor: pages.at(-1)?.cursor };
      pages.push(await this.send('GET', '/reports/waste', { query }));
    } while (pages.at(-1)?.cursor);
    const items = pages.flatMap((page) => page.items).sort(dearestFirst);
    return { items, unread: pages.flatMap(({ unread }) => unread) };
  }

  async pauses(): Promise<Pause[]> {
    return (await this.send<Page<Pause>>('GET', '/pause')).items;
  }

  /** Answers with the pauses that are then in force or booked, as does `resume`. */
  async pause(request: PauseRequest = {}): Promise<Pause[]> {
    return (await this.send<Page<Pause>>('POST', '/pause', { body: request })).items;
  }

  async resume(scope: ResumeRequest = {}): Promise<Pause[]> {
    return (await this.send<Page<Pause>>('POST', '/resume', { body: scope })).items;
  }

  /** Sends a test notice on every channel. Poll `channelTest` until it is done. */
  testChannels(): Promise<ChannelTest> {
    return this.send('POST', '/channel-tests');
  }

  channelTest(id: string): Promise<ChannelTest> {
    return this.send('GET', `/channel-tests/${encodeURIComponent(id)}`);
  }

  async hooks(): Promise<HookView[]> {
    return (await this.send<Page<HookView>>('GET', '/hooks')).items;
  }

  skipHook(name: string, skip: HookSkip, options?: Pick<ChangeOptions, 'ifMatch'>): Promise<Deployment> {
    return this.send('POST', `${deploymentPath(name)}/hook-skips`, { body: skip, ...options });
  }

  async channels(): Promise<ChannelView[]> {
    return (await this.send<Page<ChannelView>>('GET', '/channels')).items;
  }
}
