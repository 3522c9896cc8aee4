intro: |
  The API answers an error as an RFC 9457 problem, and an operation that did not succeed holds one in its `error`. A program can depend on the `code`.
  The `detail` says what happened in words that can change, and a [`remedy`](api.md#remedies) may say what to do next.
codes:
  invalid-input: Something in the request is wrong. `errors` has the `path` and the `message` of each wrong field.
  unauthenticated: The request has no token, or one that is not valid.
  forbidden: The caller does not have the role that this takes, or the team's settings rule it out.
  not-found: There is no such thing, or it belongs to a team that the caller may not see.
  method-not-allowed: The address does not take this method. The `Allow` header lists those that it takes.
  name-taken: Another deployment has this name.
  already-managed: What was to be imported belongs to another record, which the detail names.
  protected: The deployment is protected, and the request would delete something.
  wrong-state: The state of the deployment or the operation does not allow this now.
  not-on-offer: The platform does not offer the action, because of the machine's state or of a policy.
  needs-consent: The request could restart a machine or lose data. The remedy names the field that allows that.
  plan-changed: The request would now do more than the plan that was confirmed.
  disk-taken: Another request has the kept disk, or a machine is using it.
  missing: What the request was to change is not on the platform.
  machine-parked: A change that failed has left the machine waiting on the platform. The detail names the `run` action that frees it.
  frozen: A [freeze](freezes.md) refuses the change.
  hook-refused: A [hook](hooks.md) said no. The detail has its words.
  queue-full: Too many requests are waiting already.
  quota-exceeded: The team would be over its [quota](teams.md#quotas).
  cancelled: Someone cancelled the operation, or it made way for a more urgent one.
  superseded: An automatic operation was no longer called for when its turn came.
  approval-rejected: An approver said no.
  approval-lapsed: No approver answered in time.
  prerequisite-failed: The operation that this one was to come `after` did not succeed.
  resolved: The operation's outcome was unknown, and an administrator has settled it. `resolution` says how. Retry the operation to carry on.
  precondition-failed: The target has changed since the version in `If-Match` was read.
  too-large: The request is past one of [the limits](deployments.md#limits).
  unsupported: This platform, or this kind of deployment, cannot do what was asked.
  lease-limit: The lease would be longer than [the policy](leases.md#the-policy) allows.
  idempotency-key-reused: This `Idempotency-Key` came with a different request before.
  internal: Tenure itself failed. The function's log has the cause.
  stalled: The operation's executions kept ending without progress. Their history has the cause.
  newer-format: A newer release of Tenure wrote the record. Upgrade to read it.
  endpoint-misconfigured: The endpoint's address or certificate is wrong, or the deployment [has not been seen at this address](endpoints.md).
  login-refused: The platform refused the endpoint's credentials.
  platform-refused: The platform refused the request. The detail has its words.
  platform-failed: The platform accepted the request, and its task then failed. The detail has its words.
  hook-failed: A [hook](hooks.md#when-a-hook-fails) gave no usable answer in time.
  no-effect: The platform reported success, and the result is not there.
  outcome-unknown: A request may have reached the platform, and Tenure [could not tell](../guides/stuck.md#when-the-outcome-is-unknown).
  left-behind: A destroy could not delete everything. Its [receipt](deployments.md#the-receipt) says what is left.
  endpoint-unavailable: The platform is not answering. If it has asked for a pause, `Retry-After` has the seconds.
  provider-unavailable: The identity provider's keys cannot be read, so no token can be checked.
  timed-out: The operation reached the [deadline of a wait](../design/architecture.md#deadlines).
