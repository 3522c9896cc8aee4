title: The configuration
intro: |
  One file, in YAML or JSON, configures both `tenure local` and the stack on AWS. `tenure init` writes a first one. Paths in it are
  relative to the file, and a mistake is refused with its line.

  ```yaml
  endpoints:
    vra8:
      platform: vra8
      url: https://vra.example.com
      placement: Sandbox
      credentials: { secret: tenure/vra8 }
  admins: [arn:aws:iam::123456789012:role/PlatformTeam]
  ```
sameAs:
  '^teams\.\*\.(lease|notify|hooks)([.\[].*)': $1$2
  '^.*\.(secret|env|file)$': endpoints.*.credentials.$1
sections:
  - title: The top level
    fields:
      endpoints: The platforms that Tenure works on, each under a name of your choice.
      admins: The groups and IAM roles that may do everything, in every team.
      operators: The groups and IAM roles that may operate when there are no `teams`. `['*']` is everyone who can sign in.
      teams: The [teams](teams.md), each under its name.
      refreshEvery: How often Tenure reads each deployment again, to find [drift](files.md#drift).
      lease: The company's policy for [leases](leases.md).
      undoWindow: For how long a destroy [can be undone](undo.md). Without it, a destroy is final.
      notify: The channels that get [notices](notices.md).
      notifyByBus: Set this if something of yours reads the event bus and tells people. A notice on the bus then counts as delivered.
      mail: How email is sent.
      hooks: Your own systems that [take part in operations](hooks.md).
      oidc: The identity provider with which people [sign in](../guides/sign-in.md).
      aws: How the stack is [built on AWS](../guides/installing.md).
  - title: An endpoint
    under: endpoints.*.
    fields:
      platform: Which kind of platform it is.
      url: The platform's address. Plain `http` is allowed only on loopback. For Azure the default is `https://management.azure.com`.
      placement: The project, business group, VDC or resource group that deployments go to unless they name another.
      credentials: Where [the account's JSON](platforms.md#accounts) is kept. Give one of the next four settings. Every other setting that holds a secret takes the first three too.
      credentials.secret: The name or the complete ARN of a secret in Secrets Manager.
      credentials.env: The name of an environment variable, for `tenure local`.
      credentials.file: The path of a file, for `tenure local`.
      credentials.federated: For Azure. It signs in with the functions' own AWS identity, so that [no secret is stored](azure.md#with-no-stored-secret).
      credentials.federated.clientId: The application that trusts that identity.
      credentials.federated.audience: The audience that the application's federated credential expects.
      org: The organization, for vCD and VCF Automation 9.
      tenant: The tenant, for vRA 7 and Azure.
      subscription: The Azure subscription.
      loginUrl: Where Azure's tokens come from.
      caFile: A file that holds a private certificate authority, in PEM.
      proxy: An HTTP proxy to tunnel `https` through.
      proxyCredentials: A secret that holds `{"username", "password"}` for the proxy's Basic authentication. Tenure reads it again whenever the proxy refuses it. Only an `https` proxy hides it on the network. NTLM and Kerberos are not supported.
      concurrency: How many operations work on the endpoint at once.
      timeoutSeconds: How long one HTTP request may take. The API's own reads wait at most 20 seconds.
      settleSeconds: How long the platform's reads and searches may [lag behind its work](../reliability.md#when-a-search-lags).
      rates: The endpoint's [prices](../guides/cost.md), for reports and plans. A price that is left out is 0.
      rates.currency: The currency of all its prices, such as `EUR`.
      rates.cpuHour: The price of one CPU for an hour.
      rates.memoryGbHour: The price of 1,024 MB of memory for an hour.
      rates.diskGbMonth: The price of one GB of disk for a month of 730 hours.
      rates.sizes: 'The price of an hour of each named size, as in `{ Standard_D2s_v5: 0.096 }`. For those machines it replaces the prices of CPUs and memory.'
  - title: A team
    under: teams.*.
    fields:
      viewers: The groups and IAM roles that may see what the team has.
      operators: Those that may also create, change and destroy.
      approvers: Those that may approve and reject the team's requests.
      endpoints: The endpoints that the team may use. Left out, it may use all.
      placements: The placements that the team may use. Left out, it may use all.
      offeringsOnly: Lets the team get machines only from [offerings](offerings.md).
      quota: The most that the team may have. See [quotas](teams.md#quotas).
      quota.machines: The most machines, whether they are on or off.
      quota.cpus: The most CPUs.
      quota.memoryMb: The most memory, in MB.
      quota.diskGb: The most disk, in GB, with boot disks and kept disks.
      approvals: The actions that [wait for an approver](teams.md#approvals).
      approvalsLapseAfter: How long a request waits for an approver before it is rejected.
      lease: Replaces the company's lease policy setting by setting, except for `maxDestroysPerHour`.
      undoWindow: Replaces the company's undo window.
      notify: Channels that hear of this team alone, besides the company's.
      hooks: Hooks for this team, which run after the company's.
  - title: The lease policy
    under: lease.
    fields:
      default: The lease of a deployment that names none. It counts from the request, or from the retry of a provision that made nothing.
      maxTerm: How far ahead a lease may end.
      maxTotal: How long a lease may last, with all its extensions.
      warnings: How long before a lease's end each `lease.warning` goes out.
      grace: The time from a lease's end to the destroy. A deployment file may ask for less, and only an administrator for more. A lease keeps the grace that it was given with.
      maxDestroysPerHour: How many deployments leases may destroy in an hour. The rest wait their turn, and with 0 leases destroy nothing.
  - title: A channel
    under: notify[].
    fields:
      webhook: An address that gets each event as signed JSON, or a secret that holds `{"url"}`.
      slack: The address of a Slack incoming webhook, or a secret that holds it.
      teams: The address of a Microsoft Teams workflow, or a secret that holds it.
      email: An address to send email to.
      headers: A secret that holds a JSON object of header names and values, which each request then carries.
      events: The [types of event](api.md#events) to send, or prefixes such as `lease.*`. Each kind of channel has [its own default](notices.md).
  - title: Email
    under: mail.
    fields:
      from: The sender's address.
      smtp: A mail server, such as `smtp://mail.example.com:587`. Without one, email goes through Amazon SES.
      credentials: A secret that holds `{"username", "password"}` for that server.
  - title: A hook
    under: hooks[].
    fields:
      name: What messages and the audit trail call the hook.
      'on': When it is called. Each entry is `before-` or `after-`, and then `provision` or any [action](actions.md). An extension and a restore take effect at once, so no hook comes before them. A destroy that [can be undone](undo.md) is a `recycle`.
      webhook: An address, or a secret that holds one. Calls are [signed like notices](notices.md), and `tenure hook list` shows the signing secret.
      lambda: A function's ARN, in place of `webhook`. The stack may invoke that function and no other. `tenure local` cannot call one.
      headers: A secret that holds a JSON object of header names and values, which each call then carries.
      select: The deployments that the hook applies to, which have to match all that is given. Without it, the hook applies to every deployment.
      select.names: Their names.
      select.tags: Tags that they have.
      select.team: Their team.
      select.owner: Their owner.
      select.endpoint: Their endpoint.
      timeout: How long a call is tried, and how long its callback is waited for. It can be up to 30 days.
      onFailure: With `continue`, a hook that fails only adds a warning. A before hook that refuses still stops the operation.
  - title: The identity provider
    under: oidc.
    fields:
      issuer: The provider's address, exactly as its tokens have it in `iss`.
      clientId: The id of the public client that you registered for Tenure.
      provider: Whose defaults to take, where the issuer does not show it.
      audience: With it, clients send the access token, which must be for this audience. Without it, they send the ID token.
      groupsClaim: The claim that holds the groups, or a list of claims that all count. A name with dots can be a path.
      nameClaim: The claim that names a person in the audit trail, or a list to try in order. Failing that, Tenure takes `sub`.
      scopes: The scopes to ask for. Add any that the groups or the audience need.
      parameters: 'More parameters for the authorization request, such as `audience` or `resource`. OpenID Connect gives a refresh token only with `prompt: consent`. Use `{}` if your provider gives one without it.'
      redirectUri: Where the provider sends the browser after `tenure login`. Give it a port if the provider needs an exact match. Otherwise a free port is taken.
      origins: The origins of the provider's token and revocation endpoints, if they are not the issuer's. The web console may call no other.
      verifiedBy: Whether the gateway or the API function [verifies a token](../guides/sign-in.md#who-verifies-a-token).
      caFile: A private certificate authority for the provider, as for an endpoint.
      proxy: A proxy between the API function and the provider.
      proxyCredentials: A secret for that proxy, as for an endpoint.
  - title: The stack
    under: aws.
    fields:
      stackName: The stack's name, `Tenure` unless given. It starts the names of the state machines and alarms, and another name is another installation.
      private: Makes [an installation with no public endpoint](../guides/installing.md#a-private-installation).
      vpc: The [network](../guides/installing.md#the-network) that the functions run in.
      vpc.id: The VPC.
      vpc.subnets: Its subnets.
      vpc.securityGroups: The functions' security groups. Without any, the stack makes one that lets only outbound traffic through.
      vpc.endpoints: Whether to make the [VPC endpoints](../guides/installing.md#vpc-endpoints) that are needed, or a list of those to make. A private installation makes them unless this is `false`.
      vpc.allowFrom: The IPv4 ranges that may call a private installation. The default is the private ranges.
      vpc.apiEndpoint: Your own VPC endpoint for `execute-api`, in place of a new one.
      secretKeys: Your own KMS keys that the secrets are under. Each key's policy must let the account's IAM policies grant its use.
      alarmEmails: Who hears of [alarms](runbook.md), through a new topic.
      logRetentionDays: How long the functions' logs, the access log and the incident log are kept. The default is 90 days.
      requestsPerSecond: The limit for `/v1`, for `/iam/v1` and for a private console, each from all callers together. The default is 100, and bursts may be twice the limit.
      webConsole: Set this to `false` to serve no web console. There is none without `oidc`.
      consoleDomain: Your own name for the web console. Point it at the `ConsoleDistributionDomain` output. A private installation [differs](../guides/installing.md#a-private-installation).
      consoleDomain.name: The host name.
      consoleDomain.certificate: The ARN of its certificate, in us-east-1.
      existingTable: The table to use after [a restore](../guides/backup.md), in place of a new one.
      existingKey: The key to use after a restore, in place of a new one.
