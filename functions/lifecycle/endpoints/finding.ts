// The doctor's check that every record can be reached.
import pLimit from 'p-limit';
import type { Finding } from '../../../model/checkup.ts';
import type { Endpoint } from '../../../model/config.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { Refusal } from '../../../model/problem.ts';
import { countOf, listOf } from '../../../model/wording.ts';
import { addressOf, areApart, isUnplaced } from '../../rules/inventory/installation.ts';
import { revised } from '../../rules/revise.ts';
import { isVacant } from '../../rules/status/status.ts';
import { secondsBetween } from '../../rules/time.ts';
import type { Identity } from '../ports/access.ts';
import { TryLater } from '../ports/adapter.ts';
import { adapterOn, connectTo, ownEndpointOf, type Services } from '../services.ts';
import { Draft } from '../store/draft.ts';
import { liveRecords } from './names.ts';
import { withRenameFollowed } from './rename.ts';

const AT_A_TIME = 10;
/** The API has to answer within half a minute. Refreshes see to the rest. */
const SECONDS_TO_MEND = 12;
const MOST_NAMED = 50;

const REMEDY =
  'Configure an endpoint with the address and the account that they were made with, and it takes them over. ' +
  'Or say where each is: tenure set NAME --endpoint ENDPOINT';

const namesOf = (records: DeploymentRecord[]) =>
  listOf(
    records.map(({ name }) => name),
    MOST_NAMED,
  );

function unlessUnreachable(error: unknown): undefined {
  if (error instanceof Refusal || error instanceof TryLater) return undefined;
  throw error;
}

/** Records with no endpoint are reported by those of their platform or, if it has none, by all. */
export async function checkRecords(services: Services, endpoint: Endpoint, isUp: boolean): Promise<Finding> {
  const { config, clock } = services;
  const startedAt = clock.now();
  const mayAsk = () => isUp && secondsBetween(startedAt, clock.now()) < SECONDS_TO_MEND;
  const limit = pLimit(AT_A_TIME);
  const concernsIt = ({ platform }: DeploymentRecord) =>
    platform === endpoint.platform || !config.endpoints.some((other) => other.platform === platform);
  const records = await limit.map(
    (await liveRecords(services)).filter((record) => concernsIt(record) && !isVacant(record)),
    (record) => (mayAsk() ? withRenameFollowed(services, record) : record),
  );

  const { access } = connectTo(services, endpoint);
  const own = records.filter((record) => ownEndpointOf(services, record) === endpoint);
  const canTell = isUp && own.length > 0;
  const here: Identity = (canTell ? await access.identify().catch(unlessUnreachable) : undefined) ?? {};
  const earlier = { address: await access.earlierAddress(endpoint.name).catch(unlessUnreachable) };
  const moved = own.filter((record) => {
    const was = record.installation ?? earlier;
    return !isUnplaced(record) && (was.address !== addressOf(endpoint) || areApart(was, here));
  });
  const isSeen = await limit.map(moved, async (record) => mayAsk() && (await lookFor(services, record)));

  const unseen = moved.filter((_, index) => !isSeen[index]);
  const orphans = records.filter((record) => !ownEndpointOf(services, record));
  const faults = [
    ...[...new Set(orphans.map((record) => record.endpoint))].map(
      (name) =>
        `The endpoint "${name}" is not in the configuration, so nothing reads or renews ` +
        `${namesOf(orphans.filter((record) => record.endpoint === name))}.`,
    ),
    ...(unseen.length > 0
      ? [
          `Tenure has not seen ${namesOf(unseen)} since ${endpoint.name} came to point to ${addressOf(endpoint)}.`,
        ]
      : []),
  ];
  return faults.length > 0
    ? { name: 'records', status: 'failed', detail: faults.join(' '), remedy: REMEDY }
    : {
        name: 'records',
        status: 'passed',
        detail: `The endpoint has ${countOf(own.length, 'record')}, and none is out of Tenure’s reach.`,
      };
}

/** Notes the new place of a record that shows there. */
async function lookFor(services: Services, record: DeploymentRecord): Promise<boolean> {
  const draft = new Draft(record);
  if (!(await adapterOn(services, draft).observe().catch(unlessUnreachable))) return false;
  const { installation } = draft.record;
  await services.store.deployments.update(record.name, (latest) =>
    latest.id === record.id && latest.endpoint === record.endpoint
      ? revised(latest, { installation })
      : latest,
  );
  return true;
}
