import {
  causeText,
  failureText,
  lastMachinesText,
  orderText,
  purposeOf,
  valueText,
} from '../../client/wording.ts';
import type { Deployment, DiskView, Event, KeptDiskView, Offer } from '../../model/api.ts';
import { countOf, diskSizeText } from '../../model/wording.ts';
import { manifestOf } from '../../functions/platforms/manifests.ts';
import { withCommand } from '../../model/commands.ts';
import { type Colors, plain } from '../terminal.ts';
import { driftTable, staleness, strangerTable } from './drift.ts';
import {
  facts,
  type Listing,
  moment,
  paragraphs,
  reasonText,
  table,
  withMoments,
  wordLists,
} from './format.ts';
import { explained } from './problems.ts';
import { timekeepingFacts } from './timekeeping.ts';

export const tagsOf = ({ tags }: Deployment) =>
  Object.entries(tags)
    .map(([key, value]) => `${key}=${value}`)
    .join(' ');

const notesOn = ({ failure, drift, stale, management }: Deployment) =>
  [
    failure && failureText(failure),
    drift.length > 0 && 'drift',
    stale && 'stale',
    management === 'observe' && 'observe',
  ]
    .filter(Boolean)
    .join(', ');

export function deploymentList(deployments: Deployment[]): Listing {
  const rows = deployments.map((deployment) => {
    const { name, status, endpoint, machines, owner } = deployment;
    const running = machines.filter(({ power }) => power === 'on').length;
    const power = machines.length > 0 ? `${running} of ${machines.length} on` : 'none';
    return [
      name,
      status,
      notesOn(deployment),
      endpoint,
      power,
      moment(status === 'recycled' ? deployment.lease.destroyAt : deployment.lease.expiresAt),
      deployment.schedule,
      deployment.team,
      owner,
      deployment.protected ? 'yes' : '',
      tagsOf(deployment),
    ];
  });
  const failed = deployments.filter(({ failure }) => failure).length;
  return {
    headings: [
      'name',
      'status',
      'note',
      'endpoint',
      'machines',
      'lease ends',
      'schedule',
      'team',
      'owner',
      'protected',
      'tags',
    ],
    rows,
    none: 'There are no deployments.',
    footer:
      failed > 0 &&
      `${countOf(failed, 'deployment')} ${failed === 1 ? 'needs' : 'need'} attention after a failure. See: tenure show NAME`,
  };
}

function attention(colors: Colors, { name, failure }: Deployment): string | null {
  return (
    failure &&
    [
      `${colors.red('Needs attention:')} ${failureText(failure)} at ${moment(failure.at)}. ${plain(explained(failure))}`,
      `  See it with: tenure op show ${failure.operationId}`,
      failure.remedy?.kind === 'run-hooks'
        ? `  An administrator can give the call up: tenure hook skip ${name} HOOK --reason TEXT`
        : `  If nothing is left to do: tenure dismiss ${name}`,
    ].join('\n')
  );
}

export function deploymentDetails(colors: Colors, deployment: Deployment): string {
  const { name, status, endpoint, placement, platformId, owner, machines, queue, unresolved } = deployment;
  const summary = facts(colors, {
    Deployment: name,
    Status: status,
    'No retry': deployment.whyNoRetry,
    Endpoint: `${endpoint}, in ${placement}`,
    'Platform id': platformId,
    Team: deployment.team,
    Offering: deployment.offering && `${deployment.offering.name}, version ${deployment.offering.version}`,
    Owner: owner,
    Tags: tagsOf(deployment),
    Protected: deployment.protected && 'yes',
    ...timekeepingFacts(deployment),
    Management: deployment.management === 'observe' && 'observe: Tenure changes nothing of it',
    Stale: staleness(deployment),
    Observed: moment(deployment.observedAt),
    Confirmed:
      deployment.confirmedAt && `${moment(deployment.confirmedAt)}, in part, by the platform’s listings`,
    Operations: queue.join(', '),
    'Last machines': lastMachinesText(deployment),
    'Hooks to call': deployment.hookCalls.map(({ hook, point }) => `${hook} (${point})`).join(', '),
    'Awaiting approval': deployment.pending.join(', '),
  });
  const machineRows = machines.map(
    ({ name, component, power, stillAllocated, cpus, memoryMb, addresses, lastPowerChange: change }) => [
      name,
      component,
      stillAllocated
        ? `off, still ${manifestOf(deployment.platform)?.billsWhileAllocated ? 'billed' : 'allocated'}`
        : power,
      cpus,
      memoryMb && `${memoryMb} MB`,
      addresses.join(', '),
      change && `${moment(change.at)}, ${causeText(change)}`,
    ],
  );
  const diskRow = (disk: DiskView, machine: string) => [
    disk.name,
    machine,
    diskSizeText(disk.sizeGb),
    purposeOf(disk),
    disk.platformId,
  ];
  const diskRows = [
    ...machines.flatMap(({ name, disks }) => disks.map((disk) => diskRow(disk, name))),
    ...deployment.looseDisks.map((disk) => diskRow(disk, '(none)')),
  ];
  const snapshotRows = machines.flatMap((machine) =>
    machine.snapshots.map(({ name, createdAt, expiresAt }) => [
      name,
      machine.name,
      moment(createdAt),
      moment(expiresAt),
    ]),
  );
  const orderRows = machines.map((machine) => [machine.name, orderText(machine)]).filter(([, text]) => text);
  const outputRows = Object.entries(deployment.outputs).map(([name, value]) => [name, valueText(value)]);
  return paragraphs(
    summary,
    attention(colors, deployment),
    machineRows.length > 0 &&
      table(
        colors,
        ['machine', 'component', 'power', 'cpus', 'memory', 'addresses', 'last power change'],
        machineRows,
      ),
    orderRows.length > 0 && table(colors, ['machine', 'order'], orderRows),
    diskRows.length > 0 && table(colors, ['disk', 'machine', 'size', 'use', 'platform id'], diskRows),
    driftTable(colors, [deployment]),
    strangerTable(colors, [deployment]),
    snapshotRows.length > 0 && table(colors, ['snapshot', 'machine', 'taken', 'expires'], snapshotRows),
    outputRows.length > 0 && table(colors, ['output', 'value'], outputRows),
    deployment.duplicates.length > 0 &&
      table(
        colors,
        ['duplicate', 'kind', 'platform id'],
        deployment.duplicates.map((extra) => [extra.name, extra.kind, extra.platformId]),
      ),
    unresolved.length > 0 &&
      table(
        colors,
        ['unresolved call', 'operation'],
        unresolved.map(({ summary, operationId }) => [summary, operationId]),
      ),
  );
}

export function possibleActions(colors: Colors, { actions }: Deployment, offers: Offer[]): string {
  const targets = [...new Set(offers.map(({ machine }) => machine))];
  const lines = targets.map((target): [string, string[]] => [
    target ? `To run on ${plain(target)}` : 'To run',
    offers.filter(({ machine }) => machine === target).map(({ name }) => name),
  ]);
  return wordLists(colors, [['Possible now', actions], ...lines]);
}

export function keptDiskList(disks: KeptDiskView[]): Listing {
  const rows = disks.map(({ id, name, sizeGb, status, endpoint, deployment, machine, keptAt }) => [
    id,
    name,
    diskSizeText(sizeGb),
    status,
    endpoint,
    machine ? `${deployment}/${machine}` : deployment,
    moment(keptAt),
  ]);
  return {
    headings: ['id', 'disk', 'size', 'status', 'endpoint', 'from', 'kept'],
    rows,
    none: 'There are no kept disks.',
  };
}

export function eventList(events: Event[]): Listing {
  const rows = events.map(({ at, type, actor, operationId, message, remedy, trigger, reason }) => [
    moment(at),
    type,
    actor,
    operationId,
    withCommand(withMoments(message), remedy) + (reason ? ` Reason: ${reasonText({ trigger, reason })}` : ''),
  ]);
  return {
    headings: ['time', 'event', 'actor', 'operation', 'message'],
    rows,
    none: 'Nothing has happened yet.',
  };
}
