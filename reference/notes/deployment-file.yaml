title: The deployment file
intro: |
  A deployment file is YAML or JSON, and is also the body of the API's requests. It says what to build in one of five ways: with `catalog`,
  `blueprint`, `template` or `offering`, or with `machines` alone. [Deployments](deployments.md) has examples.

  On a deployment that exists, a setting that the file leaves out stays as it is. The command line fills in `${env:NAME}` in any value, so that no password has
  to be in a file.
sections:
  - title: The top level
    fields:
      name: 1 to 80 letters, digits, dots, underscores or hyphens. No two deployments have the same name, in any letter case.
      endpoint: The endpoint to build it on. It is required unless an offering names one.
      placement: The project, business group, VDC or resource group. The default is the endpoint's.
      team: The team that it belongs to. You need this only if you are an operator in several teams.
      tags: Tenure's own tags, by which you select and report. They are not written to the platform.
      lease: How long it [may live](leases.md), such as `14d`, or `never`. The default is the policy's.
      lease.term: How long it may live, where you also give a grace.
      lease.grace: The time from the lease's end to the destroy.
      schedule: The [schedule](schedules.md) that starts and stops its machines.
      protected: With `true`, Tenure refuses every request that would delete something of it.
      waitFor: With `address`, it is not ready until each running machine has an address. The wait fails after 2 hours.
      catalog: A catalog item of vRA 8 or vRA 7.
      catalog.item: The item's exact name, or its id. `tenure catalog ENDPOINT` lists them.
      catalog.version: The item's version. The default is the latest.
      catalog.inputs: The item's inputs, which are checked against its own schema.
      blueprint: A cloud template of vRA 8, without the catalog.
      blueprint.name: Its exact name, or its id.
      blueprint.version: Its version.
      blueprint.inputs: Its inputs, which are checked against its own schema.
      template: An [ARM or Bicep template](azure.md#the-template), for Azure.
      template.file: The template's path, from the deployment file. It holds up to 4 MiB of UTF-8 or UTF-16, and may have comments, trailing commas and multi-line strings. It can also be a `.bicep` file, or a `.bicepparam` file that names one.
      template.content: The template's JSON itself, in place of `file`. The API takes only this.
      template.parametersFile: The path of an `azuredeploy.parameters.json` or a `.bicepparam` file. Key Vault references are passed on.
      template.parameters: Values by name, which override those of the file. `"2"` is converted for an `int`, `"yes"` for a `bool`, and JSON text for a list or an object.
      template.borrow: The names or ids of existing resources that the template may overwrite. Azure resets them to what the template says, and Tenure never deletes them.
      offering: An [offering](offerings.md) that your team has been given.
      offering.name: The offering's name.
      offering.inputs: The values of its inputs.
      machines: The machines for Tenure to make. Beside a catalog item, a blueprint or a template, these are settings for the machines that it makes.
  - title: A machine
    under: machines[].
    fields:
      name: The machine's name or, where a template makes it, its name or component there.
      image: The image or the vApp template to make it from.
      cpus: How many CPUs it has.
      memoryMb: How much memory it has, in MB.
      size: A flavor, a sizing policy or an Azure size, in place of `cpus` and `memoryMb`.
      power: Whether it should be running. No schedule or extension starts a machine that is `off` here.
      dependsOn: The names or components of the machines that it [starts after and stops before](order.md).
      startDelay: What depends on this machine starts this long after Tenure has seen it run. It can be up to a day.
      shutdown: What happens if the guest does not shut down. The default, `graceful-then-force`, cuts the power. `graceful-only` fails the operation and leaves the machine on.
      networks: The networks that it is connected to. A name alone is enough for each.
      networks[].name: The network's name.
      networks[].address: A fixed IPv4 address.
      networks[].addressing: For vCD, [where the address comes from](vcd.md#addresses) if none is given.
      disks: Its data disks.
      hostname: For vCD, the guest's host name, which is otherwise made from the machine's name.
      storageProfile: For vCD, the storage profile of the machine's disks.
      placementPolicy: For vCD, the machine's [placement policy](vcd.md#policies).
      constraints: For vRA 8, [tags that decide where it is placed](vra8.md#placing-machines-and-disks).
      properties: Guest properties on vCD, and custom properties on vRA. No plan or export shows their values.
      userData: Data for cloud-init or, on vCD, also a customization script.
      customization: For vCD, what vCD does in the guest at its first start.
  - title: A disk
    under: machines[].disks[].
    fields:
      name: What requests and plans call the disk.
      sizeGb: Its size in GB. A disk can grow, and cannot shrink.
      keep: With `true`, the disk is detached and [kept](deployments.md#kept-disks) when its machine goes.
      id: The id of a kept disk to attach, in place of a new one.
      constraints: For vRA 8, tags that decide where it is placed.
      properties: For vRA 8, its custom properties.
  - title: Guest customization
    under: machines[].customization.
    fields:
      enabled: With `false`, vCD leaves the guest alone, and only reserves a fixed `address`, which the guest must set itself. That is refused together with a pool address, `hostname`, a script or the other settings here.
      adminPassword: The password of root or Administrator. Write `${env:NAME}` to keep it out of the file.
      generatePassword: With `true`, vCD makes up a password and shows it in its portal. With `false`, the guest keeps the password of its image.
      mustChangePassword: With `true`, the password has to be changed at the first login.
      changeSid: With `true`, Windows gets a new SID.
      domain: A Windows domain to join, or `organization` for the one in the organization's settings.
      domain.name: The domain's name.
      domain.username: An account that may join machines to it.
      domain.password: That account's password.
      domain.ou: The organizational unit to put the machine in.
