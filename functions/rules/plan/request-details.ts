// What people are told of a request beyond its changes. User data, and inputs that may be secret, are left out.
import type { Request } from '../../../model/actions.ts';
import type { PlannedChange } from '../../../model/api.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { formatDuration } from '../../../model/duration.ts';
import type { Inputs } from '../../../model/fields.ts';
import { resourcesIn } from '../../../model/observation.ts';
import type { Lookups } from '../../../model/records/payload.ts';
import { inputsIn } from '../../../model/spec.ts';
import { fieldInWords } from '../../../model/wording.ts';
import { definitionOf } from '../../actions/index.ts';
import { fieldDetails } from './details.ts';
import { planLine } from './lines.ts';
import { secondsBetween } from '../time.ts';

const LONGEST = 1000;

/** What admission learned of which values must not be shown. */
interface Concealed {
  secrets: string[];
  masked?: Record<string, string>;
  /** An offering's own inputs are shown in place of what it makes of them. */
  order?: { inputs: Inputs };
}

/** All that a create sets on the record. It has no date, so that the plan is the same a minute later. */
export function describeNewRecord(record: DeploymentRecord): PlannedChange[] {
  const { name, placement, desired } = record;
  const { lease, waitFor } = desired;
  const set = {
    placement,
    lease: lease && formatDuration(Math.round(secondsBetween(lease.setAt, lease.expiresAt))),
    'lease.grace': lease && formatDuration(lease.graceSeconds),
    protected: record.desired.protected || undefined,
    tags: Object.keys(desired.tags).length > 0 ? desired.tags : undefined,
    schedule: desired.schedule?.name,
    waitFor,
  };
  const noteOn = (field: string) =>
    field === 'lease' && lease?.isDefault ? { note: 'This lease is the policy’s default.' } : {};
  return Object.entries(set).flatMap(([field, to]) =>
    to === undefined ? [] : [planLine(name, field, null, to, noteOn(field))],
  );
}

/** The inputs of a provision or of a platform's own action. */
export function describeInputs(
  name: string,
  request: Request,
  { secrets, masked = {}, order }: Concealed,
): PlannedChange[] {
  const inputs =
    request.action === 'provision'
      ? (order?.inputs ?? inputsIn(request.spec))
      : request.action === 'run'
        ? request.inputs
        : {};
  const hidden = [...secrets, ...Object.values(masked)]
    .filter(Boolean)
    .map((text) => JSON.stringify(text).slice(1, -1));
  return Object.entries(inputs ?? {}).map(([input, value]) => {
    const isSecure = hidden.some((text) => JSON.stringify(value).includes(text));
    return planLine(name, `inputs.${input}`, null, isSecure ? '(secure)' : value);
  });
}

export function detailsOf(
  record: DeploymentRecord,
  request: Request,
  payload: Concealed & { lookups: Lookups },
  why?: string,
): string {
  const inputs = describeInputs(record.name, request, payload).map(
    ({ field, to }) => `${fieldInWords(field)}: ${typeof to === 'string' ? to : JSON.stringify(to)}`,
  );
  const text = withNames(record, [...partsOf(record, request, payload.lookups), ...inputs].join('; '));
  return [text.length > LONGEST ? `${text.slice(0, LONGEST)}…` : text, why].filter(Boolean).join('. ');
}

function partsOf(record: DeploymentRecord, request: Request, lookups: Lookups): string[] {
  const { action, reason, planId, ...fields } = { reason: undefined, planId: undefined, ...request };
  return (
    definitionOf(action).details?.(request, lookups) ??
    fieldDetails({ disk: record.keptDisk?.name, ...fields })
  );
}

/** Plans, and the web console, name machines and disks by their ids. */
function withNames({ observed }: DeploymentRecord, text: string): string {
  const names = new Map(
    observed.latest && resourcesIn(observed.latest).map(({ platformId, name }) => [platformId, name]),
  );
  return text.replace(/[^\s,;]+/g, (word) => names.get(word) ?? word);
}
