// What the OpenAPI document says of the schemas and the parameters that routes share.
import type { SchemaName } from '../schemas.ts';

export const overview = `Tenure provisions, changes and destroys virtual machines, and keeps the one record of what exists.

A change is answered at once with an operation. Poll \`GET /v1/operations/{id}\` until it is \`done\`.
Errors are RFC 9457 problems with a stable \`code\`. Times are ISO 8601 in UTC, and durations are such as \`90m\` or \`14d\`.

On AWS, the same routes under \`/iam/v1\` take a SigV4 signature in place of the token.`;

const reason = 'The reason for the request. This goes in the audit trail.';
const freeze = 'A freeze also refuses people’s changes, and holds rollouts.';
const planId = 'The id of the plan that a dry run showed. The request then loses no data beyond that plan.';

export const parameterNotes: Record<string, string> = {
  'Idempotency-Key': 'Makes the request safe to send again: the same caller, key and body take effect once.',
  'If-Match': 'The version that the target must still have, as in its ETag, or a deployment’s id.',
  allowDataLoss: 'Consents to changes that lose data.',
  allowRestart: 'Consents to changes that restart a running machine.',
  by: 'What to add up by: team, owner, deployment, endpoint or tag:KEY.',
  count: 'How many to list. The default is 10.',
  cursor: 'The cursor of the page before.',
  deployment: 'Only what belongs to this deployment, or came from it.',
  dryRun: 'Makes the same checks, changes nothing, and answers with the plan.',
  endpoint: 'Only what is on this endpoint.',
  from: 'The time to begin at.',
  id: 'The id of an earlier deployment that had this name.',
  limit: 'The most items on one page. For a list, the default is 100.',
  machine: 'Only for this machine.',
  offset: 'How many items to leave out at the start.',
  order: 'By name, by the end of the lease, or with what most needs attention first.',
  override:
    'For administrators: why the change has to be made during a freeze. This goes in the audit trail.',
  owner: 'Only what this person owns, in any letter case.',
  placement: 'The project, business group, VDC or resource group. The default is the endpoint’s.',
  planId,
  platformId: 'The platform’s own id for a deployment, a machine or a disk.',
  power: 'Only those that have a machine in this state.',
  q: 'A whole name, machine, address, owner or tag (as key=value), or the start of a name, in any letter case.',
  reason,
  recreate: 'Allows a name that was released, or destroyed by its lease, to be made again.',
  show: 'Only those that need attention, have expired or end within three days, or have drift.',
  status: 'Only those with this status.',
  tag: 'Only those with this tag, as key=value. If it is repeated, all must match.',
  team: 'Only what belongs to this team.',
  to: 'The time to end at. A date is its first moment in UTC.',
  token: 'The secret that is in the hook’s `callbackUrl`.',
};

interface Note {
  description: string;
  fields?: Record<string, string>;
}

export const schemaNotes: Partial<Record<SchemaName, Note>> = {
  Acknowledgement: { description: 'The answer has been saved.' },
  ActionRequest: {
    description:
      'An action and its fields. Without `machines`, a power action is for all machines, and any other for the only one.',
  },
  CatalogEntry: {
    description: 'Something that a spec can name on an endpoint.',
    fields: {
      inputs:
        'The inputs that the entry takes. A list has an `itemType`, an object or a list of objects has `fields`, and no update can change one that is `fixed`.',
    },
  },
  Channel: { description: 'A destination for notices, such as a webhook or an email address.' },
  ChannelTest: { description: 'What has become of a test notice at each recipient.' },
  Confirmation: { description: 'The plan that was confirmed for a retry.', fields: { planId } },
  Decision: { description: 'An approver’s answer.', fields: { planId, reason } },
  Deployment: {
    description: 'A set of machines that is owned, locked and destroyed as one.',
    fields: {
      id: 'Differs for each deployment that has had this name.',
      version: 'Changes with what a PATCH can set. Send it as If-Match.',
      concerns: 'Why the deployment needs attention, the most urgent first.',
      matched: 'In the answer to a search: what `q` found in the deployment.',
      failure: 'The last operation that failed, while it needs attention.',
      observedAt: 'When it was last read in full.',
      confirmedAt: 'Set if the platform’s listings, which show only part of it, have since shown no change.',
      stale: 'Set while the platform cannot be read. All else is then as it was last observed.',
      drift: 'How the platform differs from the desired state.',
      strangers: 'What Tenure neither made nor was given, and a destroy would delete.',
      actions: 'The actions that the deployment’s state and its platform allow the caller now.',
      destructiveActions: 'Those of `actions` that delete something, whatever their request says.',
      lastMachines: 'Once the deployment has gone, the machines that it last had, with their addresses.',
      hookCalls: 'The calls to hooks that are open.',
      undoWindow: 'For how long a destroy could be undone, or null.',
      whyOff: 'Why machines of the deployment are not running, if any are not.',
      next: 'What the deployment’s lease or schedule will do next.',
      queue: 'The ids of the deployment’s open operations, the running one first.',
      pending: 'The ids of the operations that wait for an approver.',
    },
  },
  DeploymentPatch: {
    description: 'Changes to a deployment’s record. What is left out stays as it is.',
    fields: {
      tags: 'Replaces the whole set.',
      schedule: 'The name of a schedule, or null for none.',
      lease: 'For administrators: a new lease, counted from now.',
      management: 'With `observe`, Tenure changes nothing on the platform.',
      endpoint: 'For administrators: says which endpoint the deployment is on.',
      failure: 'Null dismisses the last failure.',
      reason,
    },
  },
  DeploymentSpec: {
    description:
      'A deployment file. It names an offering, a catalog item, a blueprint, a template, or machines to make.',
    fields: {
      name: 'Unique, ignoring case.',
      endpoint: 'The name of one of the configuration’s endpoints. Required, unless there is an offering.',
      offering: 'The offering to make the deployment from, and values for its inputs.',
      placement: 'The project, business group, VDC or resource group. The default is the endpoint’s.',
      lease: 'How long the deployment lives. The default is the policy’s. This applies only at creation.',
      schedule: 'The name of the schedule that starts and stops the machines.',
      protected: 'Refuses everything that deletes.',
      waitFor: 'The deployment is not ready until each running machine has an address.',
      template: 'An Azure Resource Manager template.',
      machines:
        'The machines to make or, beside a catalog item, blueprint or template, settings for its machines.',
    },
  },
  Endpoint: { description: 'A platform, with the account that Tenure uses there.' },
  EndpointCheck: { description: 'What `tenure doctor` finds at an endpoint.' },
  Event: {
    description: 'An entry in a deployment’s audit trail.',
    fields: { sequence: 'Counts up within a deployment, so that a consumer can restore the order.' },
  },
  Hook: { description: 'A web service or a function that Tenure calls before or after an operation.' },
  HookCallback: {
    description:
      'A hook’s answer. Only one that is called before machines are made may set tags, inputs or machines.',
  },
  HookSkip: { description: 'Which hook to skip, and why.', fields: { reason } },
  Found: { description: 'A deployment or a loose disk that an endpoint’s account sees.' },
  Importable: {
    description:
      'A deployment or a loose disk on a platform. What the platform’s listings do not say is null.',
    fields: {
      owner: 'The owner on the platform. On Azure, this is the tag `owner`.',
      cpus: 'The total for all the deployment’s machines, as is `memoryMb`.',
      sizeGb: 'The size of a loose disk.',
      platformExpiresAt: 'When the platform’s own lease ends.',
    },
  },
  ImportSpec: {
    description: 'What to take over from a platform.',
    fields: {
      owner: 'The default is the platform’s owner or, if there is none, the caller.',
      lease: 'Counted from the import. Left out, there is none, whatever the policy’s default.',
      management: 'The default is `observe`, under which a lease and a schedule do nothing.',
      listed: 'The platform ids of all that is to be imported. Any other machine stops the import.',
      owned: 'The resources that Tenure may delete, for a platform that cannot show what a deployment made.',
    },
  },
  InstallationCheck: {
    description: 'What `tenure doctor` finds at the identity provider and in the AWS account.',
  },
  KeptDisk: { description: 'A disk that has outlived its machine.' },
  Me: {
    description: 'The caller, as Tenure sees them.',
    fields: {
      groups: 'What the configuration can give a role to: the provider’s groups, or an IAM role’s ARN.',
      whyNoRole: 'Only for a caller who has no role.',
      version: 'The service’s version.',
    },
  },
  Offer: { description: 'One of the platform’s own actions, which `run` can start now.' },
  Offering: {
    description: 'A deployment file with a few typed inputs, as a team sees it.',
    fields: {
      usualSize: 'The figures of its size that were known when it was saved, at its inputs’ defaults.',
      spec: 'Only for administrators.',
      history: 'Only for administrators: its last 100 changes.',
    },
  },
  OfferingFile: {
    description: 'An offering, as an administrator writes it.',
    fields: {
      teams: 'The teams that may use it. The default is all.',
      inputs: 'A JSON Schema for each input. One without a default is required.',
      spec: 'A deployment file without a name, in whose values `${input:NAME}` is filled in.',
      size: 'What the whole deployment comes to, for the figures that its platform cannot tell.',
    },
  },
  OpenApi: { description: 'An OpenAPI 3.1 document.' },
  Operation: {
    description: 'One request to change a deployment, and how far it has come.',
    fields: {
      done: 'Whether the operation has ended. `status` says how.',
      destructive: 'Whether the operation can delete something. If so, protection refuses it.',
      retryable:
        'Whether the operation ended without success, and nothing about it rules out a retry. The retry is still checked like any request.',
      cancelling: 'True from a cancel until the operation has stopped.',
      retryOf: 'The operation that this one retries.',
      retriedBy: 'The retry that followed this operation.',
      waitingFor: 'What the operation waits for, in words.',
      lapsesAt:
        'When the request lapses. Set only while the operation waits for one of its team’s approvers.',
      error: 'Why the operation did not succeed.',
      receipt: 'What became of each thing that the operation was to delete.',
      warnings: 'What else a person should know, whatever the operation’s status.',
    },
  },
  Pause: {
    description: 'A time in which leases and schedules change nothing.',
    fields: { from: 'Set if the pause was booked ahead.', freeze },
  },
  PauseRequest: {
    description: 'What to pause. With no endpoint and no team, everything is paused.',
    fields: { from: 'Books the pause to begin at this time.', freeze },
  },
  PauseScope: {
    description: 'Which pauses to end. With no endpoint and no team, all that are in force end.',
    fields: { from: 'Cancels the booked pause that begins at this time, instead.' },
  },
  Plan: {
    description: 'What a request would change.',
    fields: {
      planId: 'Send this id with the request, which then does no more than this plan shows.',
      changes:
        'A line for each change. One with `stranger` deletes something that Tenure did not make, import or adopt.',
      hooks: 'The calls to hooks that the request would make.',
      needsApproval: 'The request would wait for an approver.',
      whyApproval:
        'Set if the request would wait because a figure that the team’s quota limits cannot be known.',
      size: 'For a provision: the figures of its size that are known.',
      cost: 'The change in monthly cost, for machines that run all month. It needs the endpoint’s rates.',
    },
  },
  Problem: {
    description: 'An error, as RFC 9457 describes it.',
    fields: {
      code: 'Stable, so that a program can depend on it.',
      errors: 'Each wrong field of the request.',
      remedy: 'What a person can do next. Ignore a kind that you do not know.',
    },
  },
  Reading: { description: 'Something on a platform as Tenure reads it, with what it could not understand.' },
  Resolution: {
    description: 'What an administrator found out about a call whose outcome Tenure could not learn.',
  },
  Rollout: { description: 'A rollout, with how far each of its deployments has come.' },
  RolloutCancellation: { description: 'Why a rollout is cancelled.' },
  RolloutPlan: {
    description: 'A rollout’s members and what each would lose, by what Tenure last read of them.',
  },
  RolloutRequest: {
    description: 'A list of actions to run over selected deployments.',
    fields: {
      select: 'All that is given must match.',
      steps: 'Each deployment gets these in order, and stops at the first that does not succeed.',
      batchSize: 'How many deployments are worked on at a time.',
      pause: 'The time from the end of one batch to the start of the next.',
      maxFailures: 'The rollout halts once more deployments than this have failed. The default is 0.',
      maxDelay:
        'The rollout halts once a batch has not finished this long after it was due. With `startAt`, the default is an hour.',
      expect: 'The rollout is refused unless exactly this many deployments are selected.',
      planId: 'The rollout is refused unless its members and their losses are those of this dry run.',
      reason,
    },
  },
  RolloutResumption: {
    description: 'How a rollout is to go on.',
    fields: { retryFailed: 'Also carry on with the deployments that failed, from the step that failed.' },
  },
  RolloutSummary: {
    description: 'A rollout without its items.',
    fields: {
      haltedBy: 'The limit that the rollout passed, if it has halted.',
      counts:
        'How many deployments the rollout has, and how many in its finished batches succeeded and failed.',
    },
  },
  Schedule: {
    description: 'When machines start and stop.',
    fields: {
      timeZone: 'An IANA time zone, such as Europe/Berlin.',
      rules: 'Each has days, such as mon-fri or thu#1, and a start, a stop or both.',
      startEarly: 'Starts begin soon enough for the machines to be on at `start`.',
    },
  },
  SchedulePreview: { description: 'A schedule’s next starts and stops.' },
  SignIn: { description: 'Where and how people get a token.' },
  Summary: {
    description: 'The fleet’s counts. `attention`, `ending` and `drift` count what the list’s `show` gives.',
    fields: {
      approvals: 'Operations that wait for an approver, in Tenure or on a platform.',
      owned: 'How many deployments the caller owns.',
      shares: 'The same counts for each team on each endpoint.',
    },
  },
  Team: { description: 'A team’s endpoints, approvals, quota and usage.' },
  UsageReport: {
    description: 'Hours, cost and savings for a period.',
    fields: {
      since: 'There are no figures from before this. Null until something has been recorded.',
      items: 'A key has a line for each currency, and one with no cost for its hours that have no rates.',
    },
  },
  WasteReport: {
    description: 'What costs money and may be unused. Each item’s `remedy` would end that waste.',
    fields: {
      unread: 'The endpoints that could not be asked what is unmanaged.',
      cursor: 'Set if there is another page.',
    },
  },
  Whereabouts: { description: 'The deployment that a platform id is in, which an import would take whole.' },
};
