// One platform object never belongs to two records.
import type { ClaimRecord } from '../../../model/installation.ts';
import type { Resource } from '../../../model/observation.ts';
import { Refusal } from '../../../model/problem.ts';
import type { DeploymentRecord } from '../../../model/records.ts';
import { isOpen } from '../../rules/calls.ts';
import { keptDiskId, keptDiskRecordName } from '../../rules/custody.ts';
import { holds } from '../../rules/import.ts';
import { isVacant } from '../../rules/standing.ts';
import type { Located } from '../ports/discovery.ts';
import type { Services } from '../services.ts';

type Thing = Resource & Pick<Located, 'requestId'>;

export function alreadyManaged({ name }: { name: string }, owner: DeploymentRecord): Refusal {
  const whose = owner.keptDisk
    ? `is already the kept disk ${owner.keptDisk.id}`
    : `already belongs to the deployment ${owner.name}`;
  return new Refusal('already-managed', `${name} ${whose}.`);
}

/** Who has what on one endpoint. It reads the running operations once, so it serves one request. */
export class Owners {
  private atWork?: Promise<DeploymentRecord[]>;

  constructor(
    private readonly services: Services,
    private readonly endpoint: string,
  ) {}

  async of(thing: Thing): Promise<DeploymentRecord | undefined> {
    const claim = await this.services.store.claims.get({
      endpoint: this.endpoint,
      platformId: thing.platformId,
    });
    return this.given(claim, thing);
  }

  /** Of two imports that want one object, this lets one through. */
  async win(thing: Thing, taker: DeploymentRecord): Promise<void> {
    const id = { endpoint: this.endpoint, platformId: thing.platformId };
    await this.services.store.claims.replace(id, async (claim) => {
      const owner = await this.given(claim, thing);
      if (owner && owner.id !== taker.id) throw alreadyManaged(thing, owner);
      return { ...id, deployment: taker.name, deploymentId: taker.id };
    });
  }

  private async given(claim: ClaimRecord | undefined, thing: Thing): Promise<DeploymentRecord | undefined> {
    return (claim && (await this.claimant(claim))) ?? (await this.keeper(thing)) ?? (await this.maker(thing));
  }

  /** A claim outlives custody. It counts while the object is on the record, or is yet to be put there. */
  private async claimant(claim: ClaimRecord): Promise<DeploymentRecord | undefined> {
    const record = await this.services.store.deployments.get(claim.deployment);
    if (record?.id !== claim.deploymentId) return undefined;
    const isUnfinished = !record.whole && !record.gone && !isVacant(record);
    return isUnfinished || holds(record, claim.platformId) ? record : undefined;
  }

  private async keeper({ kind, platformId }: Thing): Promise<DeploymentRecord | undefined> {
    if (kind !== 'disk') return undefined;
    const record = await this.services.store.deployments.get(
      keptDiskRecordName(keptDiskId(this.endpoint, platformId)),
    );
    return record && holds(record, platformId) ? record : undefined;
  }

  /** What Tenure makes is on the platform before its id is known, and so before it can be claimed. */
  private async maker({ kind, name, platformId, requestId }: Thing): Promise<DeploymentRecord | undefined> {
    const namesake = kind === 'deployment' ? await this.services.store.deployments.get(name) : undefined;
    const suspects = [
      ...(namesake?.endpoint === this.endpoint ? [namesake] : []),
      ...(await this.recordsAtWork()),
    ];
    return suspects.find(
      (record) =>
        holds(record, platformId) ||
        record.calls.some(
          (call) =>
            isOpen(call) &&
            ((requestId !== undefined && call.handle === requestId) ||
              (!call.madeId && call.makes?.kind === kind && call.makes.name === name)),
        ),
    );
  }

  private recordsAtWork(): Promise<DeploymentRecord[]> {
    const { slots, deployments } = this.services.store;
    return (this.atWork ??= slots.get(this.endpoint).then(async (taken) => {
      const records = await Promise.all(
        (taken?.holders ?? []).map((seat) => deployments.get(seat.deployment)),
      );
      return records.filter((record) => record !== undefined);
    }));
  }
}
