// One platform object never belongs to two records, whichever endpoints see it.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Resource } from '../../../model/observation.ts';
import { Refusal } from '../../../model/problem.ts';
import { isOpen } from '../../rules/operations/calls.ts';
import { keptDiskId, keptDiskRecordName } from '../../rules/inventory/custody.ts';
import { holds } from '../../rules/inventory/import.ts';
import { isVacant } from '../../rules/status/status.ts';
import { Claimants } from '../endpoints/claimants.ts';
import type { Located } from '../ports/discovery.ts';
import { findEndpoint, type Services } from '../services.ts';

type Thing = Resource & Pick<Located, 'requestId'>;

export function alreadyManaged({ name }: { name: string }, owner: DeploymentRecord): Refusal {
  const whose = owner.keptDisk
    ? `is already the kept disk ${owner.keptDisk.id}`
    : `already belongs to the deployment ${owner.name}`;
  return new Refusal('already-managed', `${name} ${whose}.`);
}

/** Who has what on the installation that an endpoint reaches. It reads the running operations once, so it serves one request. */
export class Owners {
  private readonly claimants: Claimants;
  private atWork?: Promise<DeploymentRecord[]>;

  constructor(
    private readonly services: Services,
    name: string,
  ) {
    const endpoint = findEndpoint(services, name);
    if (!endpoint)
      throw new Refusal('endpoint-misconfigured', `The endpoint "${name}" is not in the configuration.`);
    this.claimants = new Claimants(services, endpoint);
  }

  async of(thing: Thing, besides?: DeploymentRecord): Promise<DeploymentRecord | undefined> {
    return this.given(await this.claimants.of(thing.platformId), thing, besides);
  }

  /** Of two imports that want one object, this lets one through. */
  win(thing: Thing, taker: DeploymentRecord): Promise<void> {
    return this.claimants.replace(thing.platformId, taker, async (others) => {
      const owner = await this.given(others, thing, taker);
      if (owner) throw alreadyManaged(thing, owner);
    });
  }

  private async given(
    claimants: DeploymentRecord[],
    thing: Thing,
    besides?: DeploymentRecord,
  ): Promise<DeploymentRecord | undefined> {
    const isAnother = ({ id }: DeploymentRecord) => id !== besides?.id;
    const claimant = claimants.find((record) => isAnother(record) && standsByClaim(record, thing));
    if (claimant) return claimant;
    const others = [...(await this.keepers(thing)), ...(await this.makers(thing))].filter(isAnother);
    return (await this.claimants.here(others))[0];
  }

  private async keepers({ kind, platformId }: Thing): Promise<DeploymentRecord[]> {
    if (kind !== 'disk') return [];
    const names = (await this.claimants.names()).map((endpoint) =>
      keptDiskRecordName(keptDiskId(endpoint, platformId)),
    );
    return (await this.read(names)).filter((record) => holds(record, platformId));
  }

  /** What Tenure makes is on the platform before its id is known, and so before it can be claimed. */
  private async makers({ kind, name, platformId, requestId }: Thing): Promise<DeploymentRecord[]> {
    const suspects = [
      ...(await this.read(kind === 'deployment' ? [name] : [])),
      ...(await this.recordsAtWork()),
    ];
    return suspects.filter(
      (record) =>
        holds(record, platformId) ||
        record.work.calls.some(
          (call) =>
            isOpen(call) &&
            ((requestId !== undefined && call.handle === requestId) ||
              (!call.madeId && call.makes?.kind === kind && call.makes.name === name)),
        ),
    );
  }

  private recordsAtWork(): Promise<DeploymentRecord[]> {
    return (this.atWork ??= this.claimants.names().then(async (names) => {
      const slots = await Promise.all(names.map((name) => this.services.store.slots.get(name)));
      return this.read(slots.flatMap((taken) => taken?.holders.map((holder) => holder.deployment) ?? []));
    }));
  }

  private async read(names: string[]): Promise<DeploymentRecord[]> {
    const records = await Promise.all(names.map((name) => this.services.store.deployments.get(name)));
    return records.filter((record) => record !== undefined);
  }
}

/** A claim outlives custody. It counts while the object is on the record, or is yet to be put there. */
function standsByClaim(record: DeploymentRecord, { platformId }: Thing): boolean {
  const isUnfinished = !record.whole && !record.gone && !isVacant(record);
  return isUnfinished || holds(record, platformId);
}
