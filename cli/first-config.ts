// The configuration that `tenure init` writes.
import { Document, isMap } from 'yaml';

const endpointExtras = [
  'caFile: ./corp-ca.pem # if a private authority signed its certificate',
  'proxy: http://proxy.example.com:3128',
];

const extras = [
  'admins: [platform-team, arn:aws:iam::123456789012:role/PlatformTeam]',
  'operators: [developers] # signing in grants nothing by itself; with teams, each has its own',
  'oidc: { issuer: https://login.example.com, clientId: tenure } # for tenure login',
  'lease: { default: 14d, maxTerm: 30d, maxTotal: 90d } # without it, nothing expires unasked',
  'notify: [{ webhook: https://hooks.example.com/tenure }] # a default lease destroys nothing until its notice arrives',
  'aws: { alarmEmails: [platform@example.com] }',
];

/** The endpoint, with what most installations add next as comments. */
export function firstConfig(name: string, endpoint: object, oidc?: object): string {
  const document = new Document({ endpoints: { [name]: endpoint }, oidc, undoWindow: '3d' });
  const commented = (lines: string[]) => lines.map((line) => ` ${line}`).join('\n');
  const settings = document.getIn(['endpoints', name]);
  if (isMap(settings)) settings.comment = commented(endpointExtras);
  document.commentBefore = commented([
    'Tenure’s configuration, for tenure local and for the stack. It holds no secret.',
  ]);
  document.comment = commented(extras.filter((line) => !(oidc && line.startsWith('oidc:'))));
  return document.toString();
}
