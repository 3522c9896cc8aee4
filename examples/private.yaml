# An installation with no public endpoint. See docs/guides/installing.md.
endpoints:
  vra8:
    platform: vra8
    url: https://vra.corp.example.com
    placement: Sandbox
    credentials: { secret: tenure/vra8 }
admins: [platform-team, 'arn:aws:iam::123456789012:role/PlatformTeam']
operators: [developers]
oidc: { issuer: 'https://sso.corp.example.com/realms/staff', clientId: tenure }
notify:
  - slack: { secret: tenure/slack }
  - email: platform@example.com
aws:
  private: true
  vpc:
    id: vpc-0123abcd
    subnets: [subnet-0123abcd, subnet-4567abcd]
    allowFrom: [10.20.0.0/16]
