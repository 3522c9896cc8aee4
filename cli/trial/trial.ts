// Takes one throwaway deployment through every action, and removes it whatever happens.
import { randomBytes } from 'node:crypto';
import { ApiError } from '../../client/index.ts';
import type { ActionRequest } from '../../model/actions.ts';
import type { Operation } from '../../model/api.ts';
import type { DeploymentSpec } from '../../model/spec.ts';
import manifest from '../../package.json' with { type: 'json' };
import { follow } from '../progress.ts';
import type { Session } from '../session.ts';
import { errorText, explained } from '../show/problems.ts';
import { type TrialLine, type TrialReport, withoutInputs } from './report.ts';
import { type Choices, type Step, steps } from './steps.ts';

export interface TrialOptions extends Choices {
  /** For each step, in milliseconds. */
  timeout: number;
  onLine: (line: TrialLine) => void;
}

/** If this command is killed, the lease removes what it made. */
const THROWAWAY = { term: '12h', grace: '0m' };

export class Trial {
  readonly spec: DeploymentSpec;
  private readonly lines: TrialLine[] = [];
  private running?: Operation;
  private isStopped = false;

  constructor(
    private readonly session: Session,
    { schedule, ...spec }: DeploymentSpec,
    private readonly options: TrialOptions,
  ) {
    // A name of its own, so that it can never act on a deployment that was made from the same file.
    const name = `trial-${randomBytes(3).toString('hex')}`;
    this.spec = { ...spec, name, protected: false, lease: spec.lease ?? THROWAWAY };
  }

  async run(): Promise<TrialReport> {
    const { name, endpoint = '' } = this.spec;
    const startedAt = new Date().toISOString();
    if (await this.attempt('provision', () => this.session.client.provision(this.spec)))
      for (const step of steps) if (!this.isStopped) await this.attempt(step.action, () => this.begin(step));

    const removed = await this.remove();
    const ok = !this.isStopped && this.lines.every(({ outcome }) => outcome !== 'failed');
    return {
      version: manifest.version,
      endpoint,
      deployment: name,
      startedAt,
      ok,
      removed,
      steps: this.lines,
    };
  }

  /** Goes straight on to the removal. */
  async stop(): Promise<void> {
    this.isStopped = true;
    if (this.running && this.running.action !== 'destroy')
      await this.session.client.cancel(this.running.id).catch(() => undefined);
  }

  /** Answers with the step's operation, or with why there is none. */
  private async begin({ action, fieldsIn }: Step): Promise<Operation | string> {
    const {
      session: { client },
      spec,
      options,
    } = this;
    const deployment = await client.deployment(spec.name);
    const machine = deployment.machines.find(({ name }) => !name.startsWith('extra-'));
    if (!machine) return 'The deployment has no machine.';

    const [keptDisk] = await this.keptDisks();
    const fields = fieldsIn({ ...options, spec, deployment, machine, keptDisk });
    if (typeof fields === 'string') return fields;
    return client.act(spec.name, { action, ...fields, reason: 'A trial' } as ActionRequest);
  }

  private async remove(): Promise<boolean> {
    const { client } = this.session;
    const destroy = () =>
      client.act(this.spec.name, { action: 'destroy', now: true }).catch((error: unknown) => {
        if (error instanceof ApiError && error.problem.code === 'not-found') return 'Nothing was made.';
        throw error;
      });
    const before = this.lines.length;
    await this.attempt('destroy', destroy);
    const disks = await this.keptDisks().catch((error: unknown) => {
      this.note({ action: 'delete-kept-disk', outcome: 'failed', detail: errorText(error) });
      return [];
    });
    for (const id of disks) await this.attempt('delete-kept-disk', () => client.deleteKeptDisk(id));
    return this.lines.slice(before).every(({ outcome }) => outcome !== 'failed');
  }

  private async keptDisks(): Promise<string[]> {
    const disks = await this.session.client.keptDisks({ deployment: this.spec.name });
    return disks.map(({ id }) => id);
  }

  /** Never throws, so that nothing can keep the trial from its removal. */
  private async attempt(
    action: TrialLine['action'],
    begin: () => Promise<Operation | string>,
  ): Promise<boolean> {
    try {
      const begun = await begin();
      if (typeof begun === 'string') return this.note({ action, outcome: 'skipped', detail: begun });
      return this.note({ action, ...(await this.finish(begun)) });
    } catch (error) {
      const isUnsupported = error instanceof ApiError && error.problem.code === 'unsupported';
      return this.note({
        action,
        outcome: isUnsupported ? 'unsupported' : 'failed',
        detail: errorText(error),
      });
    }
  }

  private async finish(begun: Operation): Promise<Omit<TrialLine, 'action'>> {
    this.running = begun;
    const ended = await follow(this.session, begun, Date.now() + this.options.timeout);
    const { id: operationId, status, done, error, platformRequestIds, createdAt, endedAt } = ended;
    if (!done) await this.stop();
    return {
      outcome: status === 'succeeded' ? status : error?.code === 'unsupported' ? error.code : 'failed',
      seconds: endedAt ? Math.round((Date.parse(endedAt) - Date.parse(createdAt)) / 1000) : undefined,
      detail: done
        ? error
          ? explained(error)
          : undefined
        : `The operation was still ${status} at the timeout.`,
      operationId,
      platformRequestIds,
    };
  }

  /** Answers whether the step succeeded. */
  private note({ detail, ...rest }: TrialLine): boolean {
    const line = { ...rest, detail: detail && withoutInputs(detail, this.spec, this.options.input) };
    this.lines.push(line);
    this.options.onLine(line);
    return line.outcome === 'succeeded';
  }
}
