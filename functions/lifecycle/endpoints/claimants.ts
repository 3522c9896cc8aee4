// Who has claimed an id on the installation that one endpoint reaches.
import type { Endpoint } from '../../../model/config.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Claimant, Installation } from '../../../model/installation.ts';
import { Refusal } from '../../../model/problem.ts';
import { holds } from '../../rules/inventory/import.ts';
import { addressOf, areApart } from '../../rules/inventory/installation.ts';
import { TryLater } from '../ports/adapter.ts';
import { connectTo, ownEndpointOf, type Services } from '../services.ts';
import { endpointNames } from './names.ts';
import { lastKnownPlace } from './proof.ts';

/** It reads the endpoints' names once, so it serves one request. */
export class Claimants {
  private knownNames?: Promise<string[]>;

  constructor(
    private readonly services: Services,
    private readonly endpoint: Endpoint,
  ) {}

  /** Of every endpoint that the platform has or had. */
  names(): Promise<string[]> {
    return (this.knownNames ??= endpointNames(this.services, this.endpoint.platform));
  }

  async of(platformId: string): Promise<DeploymentRecord[]> {
    const current = await this.services.store.owners.get({ platform: this.endpoint.platform, platformId });
    return this.here(await this.recordsBehind(platformId, current?.claimants));
  }

  /** Puts the taker in the place of the claimants here, unless `check` refuses. Of two takers, it sees the first. */
  async replace(
    platformId: string,
    taker: DeploymentRecord,
    check: (others: DeploymentRecord[]) => Promise<void> | void,
  ): Promise<void> {
    const id = { platform: this.endpoint.platform, platformId };
    await this.services.store.owners.replace(id, async (current) => {
      const others = (await this.recordsBehind(platformId, current?.claimants)).filter(
        (record) => record.id !== taker.id && (!record.gone || holds(record, platformId)),
      );
      const here = await this.here(others);
      await check(here);
      const staying = [...others.filter((record) => !here.includes(record)), taker];
      return { ...id, claimants: staying.map(({ name, id }) => ({ deployment: name, deploymentId: id })) };
    });
  }

  /** Leaves out those that are known to be on another installation. In doubt, one id is one object. */
  async here(records: DeploymentRecord[]): Promise<DeploymentRecord[]> {
    const { services, endpoint } = this;
    const found: DeploymentRecord[] = [];
    for (const record of records.filter(({ platform }) => platform === endpoint.platform)) {
      const isNextDoor = record.installation?.address === addressOf(endpoint);
      const theirs = isNextDoor ? {} : await this.installationOf(record);
      if (!theirs.id || !areApart(theirs, await connectTo(services, endpoint).access.identify()))
        found.push(record);
    }
    return found;
  }

  /** A record that does not know its installation's id may have an endpoint that does. */
  private async installationOf(record: DeploymentRecord): Promise<Partial<Installation>> {
    const own = ownEndpointOf(this.services, record);
    if (record.installation?.id || !own || own === this.endpoint) return record.installation ?? {};
    const { access } = connectTo(this.services, own);
    try {
      return (await lastKnownPlace(record, access)).address === addressOf(own) ? await access.identify() : {};
    } catch (error) {
      if (error instanceof Refusal || error instanceof TryLater) return {};
      throw error;
    }
  }

  private async recordsBehind(platformId: string, claimants: Claimant[] = []): Promise<DeploymentRecord[]> {
    const { claims, deployments } = this.services.store;
    const earlier = await Promise.all(
      (await this.names()).map((endpoint) => claims.get({ endpoint, platformId })),
    );
    const all = [...claimants, ...earlier.filter((claim) => claim !== undefined)];
    const records = await Promise.all(
      [...new Map(all.map((claim) => [claim.deploymentId, claim])).values()].map(async (claim) => {
        const record = await deployments.get(claim.deployment);
        return record?.id === claim.deploymentId ? [record] : [];
      }),
    );
    return records.flat();
  }
}
