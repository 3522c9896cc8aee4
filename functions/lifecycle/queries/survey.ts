// Reads what is on a platform as an import would, and keeps none of it.
import type { Endpoint } from '../../../model/config.ts';
import { Found } from '../../../model/import.ts';
import { asResource, type Machine, type Observation } from '../../../model/observation.ts';
import { messageOf, Refusal } from '../../../model/problem.ts';
import type { InventoryItem } from '../../../model/records/inventory.ts';
import { Reading } from '../../../model/survey.ts';
import { isIn, requireEndpoint } from '../import/discover.ts';
import { TryLater } from '../ports/adapter.ts';
import type { Located } from '../ports/discovery.ts';
import { connectTo, type Services } from '../services.ts';

const USUAL_PAUSE_SECONDS = 5;

/** All at once, since a platform's list cannot be taken up where an earlier request left it. */
export async function listAll(services: Services, endpoint: string, placement?: string): Promise<Found[]> {
  const found = await connectTo(services, requireEndpoint(services, endpoint), placement).discovery.list();
  return found.filter((thing) => isIn(thing, placement)).map((thing) => Found.parse(thing));
}

export async function readOne(services: Services, name: string, platformId: string): Promise<Reading> {
  const endpoint = requireEndpoint(services, name);
  const blank: Reading = {
    kind: 'deployment',
    platformId,
    name: platformId,
    placement: '',
    machines: [],
    looseDisks: [],
    doubts: [],
  };
  try {
    const found = await connectTo(services, endpoint).discovery.locate(platformId);
    if (!found) return { ...blank, doubts: ['The platform lists this, but does not find it by its id.'] };
    const seen = await observe(services, endpoint, found);
    return Reading.parse({ ...found, ...seen, doubts: doubtsOf(found, seen) });
  } catch (error) {
    if (error instanceof TryLater && error.why === 'busy')
      return {
        ...blank,
        doubts: [error.message],
        retryAfterSeconds: error.retryAfterSeconds || USUAL_PAUSE_SECONDS,
      };
    // An answer that trips the adapter up is what a survey is there to find.
    const isForeseen = error instanceof Refusal || error instanceof TryLater;
    return {
      ...blank,
      doubts: [isForeseen ? error.message : `Tenure failed on an answer: ${messageOf(error)}`],
    };
  }
}

function observe(services: Services, endpoint: Endpoint, found: Located): Promise<Observation> {
  const { kind, placement, adapterState, unproven } = found;
  const inventory: InventoryItem[] = unproven ?? [
    { ...asResource(kind, found), independent: kind === 'disk' },
  ];
  const platformId = inventory.find((item) => item.kind === 'deployment')?.platformId;
  const subject = { id: '', name: found.name, placement, platformId, inventory, adapterState };
  return services.connect(endpoint, subject).observe();
}

function doubtsOf({ kind }: Located, { exists, fault, machines }: Observation): string[] {
  return [
    ...(kind === 'deployment' && !exists ? ['The platform lists this, but shows it as deleted.'] : []),
    ...(fault ? [fault] : []),
    ...machines.flatMap(doubtsAbout),
  ];
}

function doubtsAbout({ name, power, cpus, memoryMb, disks, disksInDoubt }: Machine): string[] {
  const open = {
    'its power': power === 'unknown',
    'its size': cpus === undefined || memoryMb === undefined,
    'which disks it has': disks.length === 0 || disksInDoubt,
    'the size of a disk': disks.some(({ sizeGb }) => sizeGb === 0),
  };
  return Object.entries(open).flatMap(([what, isOpen]) =>
    isOpen ? `Tenure cannot tell ${what}: ${name}.` : [],
  );
}
