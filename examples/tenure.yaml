# A configuration for AWS. For `tenure local`, credentials may also be { file: PATH } or { env: NAME }.
endpoints:
  vra8:
    platform: vra8
    url: https://vra.example.com
    placement: Sandbox
    credentials: { secret: tenure/vra8 }
admins:
  - arn:aws:iam::123456789012:role/PlatformTeam
# Signing in grants nothing by itself. These groups may make, change and destroy deployments.
operators: [developers]
oidc: { issuer: 'https://login.example.com', clientId: tenure }
lease: { default: 14d, maxTerm: 30d, maxTotal: 90d }
notify:
  - webhook: https://hooks.example.com/tenure
  - slack: { secret: tenure/slack }
  - email: platform@example.com
aws:
  alarmEmails: [platform@example.com]
