intro: |
  An action is a change to a deployment that exists. The command line has [a command](commands.md) for each, and the API takes it as
  `POST /v1/deployments/NAME/operations` with a body such as `{"action": "power-off"}`. [Platforms](platforms.md) says which platform has which.

  Every action also takes a `reason` for the audit trail, `after` to name an operation that must succeed first, and the `planId` of a plan that was
  confirmed. `machines` lists names, components or platform ids. If it is left out, a power action is for all machines, and any other for the only one.
  The fields in bold are required.
actions:
  power-on: Starts machines. One that is running already counts as a success. Until `holdUntil`, the [schedule](schedules.md) leaves it running.
  power-off: Asks each guest to shut down, unless `hard` is set. If that fails or does nothing, Tenure cuts the power, and the operation has the warning `forced-off`. A [graceful-only](order.md#graceful-only) machine is left on instead. Until `holdUntil`, the schedule leaves it off.
  reboot: Restarts machines through their guests. A retry skips the machines that were done. A machine that [depends on](order.md) another of them is stopped before that one's restart, and started after it.
  reset: Restarts machines without asking their guests. It is otherwise like `reboot`.
  suspend: Suspends machines, with their memory saved. One that is suspended already counts as a success.
  resize: Changes a machine's CPUs and memory, while it runs if the platform can. Otherwise it needs `allowRestart`, and the machine is started again afterwards, also after a failure. After a cancel, a retry starts it. A resize wipes an ephemeral disk, so a machine that has one needs `allowDataLoss`.
  add-disk: Adds a data disk. Asking for the same name and size again changes nothing. `constraints` and `properties` are [for vRA 8](vra8.md#placing-machines-and-disks).
  grow-disk: Makes a disk larger. `disk` is its name or its platform id. A disk cannot shrink.
  detach-disk: Takes a disk off its machine, and makes it a [kept disk](deployments.md#kept-disks).
  attach-disk: Puts a kept disk on a machine, and marks it `keep`. `disk` is the kept disk's id.
  remove-disk: Deletes a disk with its data.
  snapshot: Takes a [snapshot](deployments.md#snapshots). If an older one is in the way, it is deleted only with `replace`.
  revert-snapshot: Puts a machine back to a snapshot, which [loses what was written since](deployments.md#reverting-to-a-snapshot). `name` is needed if the machine has several.
  delete-snapshot: Deletes snapshots, by their name or by their platform `ids`. One that is gone already counts as a success.
  add-machines: Adds machines, each given [as in a deployment file](deployment-file.md#a-machine). A retry makes only those that are missing.
  remove-machines: Deletes the named machines, leaves the others as they are, and ends with [a receipt](deployments.md#the-receipt). With `keepDisks`, their data disks are kept.
  update-inputs: Changes some inputs of a catalog item or a blueprint, and leaves the others. An update that may restart a running machine needs `allowRestart`. One that could drop a disk, or that makes a deleted machine again, needs `allowDataLoss`. The platform decides what goes, so the plan then lists each machine and data disk as `at risk`.
  run: Runs one of the platform's own actions, with inputs that are checked against its schema. Without `machines` it is the deployment's action, or else that of its only machine.
  extend-lease: Moves the lease's end `by` a duration or `until` a time, and [takes effect at once](leases.md#extending). With `term`, the lease then has at least that long left.
  renew-lease: Renews [the platform's own lease](leases.md#the-platforms-own-lease).
  refresh: Reads the deployment from its platform again.
  run-hooks: Makes the calls that the deployment's [hooks](hooks.md#when-a-hook-fails) are still owed.
  accept-drift: Records [drift](files.md#settling-drift) as the desired state, or [adopts](deployments.md#what-someone-else-added) a machine or a disk. Nothing changes on the platform.
  repair-drift: Changes the platform back to the desired state. It may restart machines unless `allowRestart` is `false`.
  destroy: Deletes the deployment, and ends with [a receipt](deployments.md#the-receipt). It can be repeated, and what is gone already counts as a success. With an [undo window](undo.md) and without `now`, it only stops the machines for the present, and its operation is a `recycle`.
  restore: Brings back a deployment that is [recycled](undo.md).
  release: Makes Tenure forget the deployment, and deletes nothing.
