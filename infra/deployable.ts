import { readConfig } from '../files/config.ts';
import { isLoopback } from '../model/address.ts';
import { type Config, credentialSources } from '../model/config.ts';
import { recipes } from '../model/identity-providers.ts';
import type { FieldError } from '../model/problem.ts';
import type { Oidc } from '../model/sign-in.ts';
import type { TenureProps } from './props.ts';

/** Names that the internet's DNS never has. */
const internalHost =
  /^[^.]+$|\.(internal|local|localdomain|lan|corp|intranet|home\.arpa)$|^(10|192\.168|172\.(1[6-9]|2\d|3[01]))\.[\d.]+$/;

type Props = Pick<
  TenureProps,
  'private' | 'vpc' | 'apiEndpoint' | 'allowFrom' | 'vpcEndpoints' | 'consoleDomain' | 'webConsole'
>;

/**
 * Reads a configuration, and refuses what could not be deployed, or would not work once it was.
 * A stack with no region of its own goes to the one that the CDK's command names in this variable.
 */
export function readDeployable(
  configFile: string,
  props: Props = {},
  region = process.env.CDK_DEFAULT_REGION,
): Config {
  const file = readConfig(configFile);
  const config = file.value;
  const errors = [
    ...inCredentials(config),
    ...inSignIn(config, props),
    ...inNetwork(config, props),
    ...inDomain(config, props, region),
  ];
  if (errors.length > 0) throw file.blame(errors);
  const { oidc } = config;
  return { ...config, oidc: oidc && { verifiedBy: verifierFor(oidc, config, props), ...oidc } };
}

/**
 * API Gateway reads the provider's keys over the internet, and fails the deploy if it cannot. With a VPC the provider may
 * be internal, unless it is one that is always hosted: to that, the subnets may have no way.
 */
function verifierFor({ provider, caFile, proxy }: Oidc, config: Config, props: Props): Oidc['verifiedBy'] {
  const mayBeInternal = hasVpc(config, props) && !recipes[provider].isHosted;
  return isPrivate(config, props) || mayBeInternal || caFile || proxy ? 'function' : 'gateway';
}

const refuseIf = (isWrong: unknown, path: string, message: string): FieldError[] =>
  isWrong ? [{ path, message }] : [];
const isPrivate = ({ aws }: Config, props: Props) => props.private ?? aws?.private;
const hasVpc = ({ aws }: Config, props: Props) => Boolean(props.vpc ?? aws?.vpc);

function inCredentials(config: Config): FieldError[] {
  return Object.values(credentialSources(config))
    .flat()
    .flatMap(({ path, source }) =>
      refuseIf(
        !source.secret && !source.federated,
        path,
        'On AWS this must be { secret: NAME }. Only tenure local reads env and file.',
      ),
    );
}

function inSignIn(config: Config, props: Props): FieldError[] {
  if (!config.oidc) return [];
  const { issuer, verifiedBy, caFile, proxy, provider, origins } = config.oidc;
  const { protocol, hostname } = new URL(issuer);
  if (protocol === 'http:' || isLoopback(hostname))
    return [{ path: 'oidc.issuer', message: 'On AWS this must be https, and not on loopback.' }];
  const isInternal = internalHost.test(hostname);
  return [
    ...refuseIf(
      isInternal && !proxy && !hasVpc(config, props),
      'oidc.issuer',
      `${hostname} is an internal name, which the functions can reach only with aws.vpc.`,
    ),
    ...refuseIf(
      verifiedBy === 'gateway' && (isPrivate(config, props) === true || isInternal || caFile),
      'oidc.verifiedBy',
      'API Gateway verifies tokens only in a public installation, for a provider on the internet with a public certificate.',
    ),
    ...refuseIf(
      provider === 'cognito' && origins.length === 0 && (props.webConsole ?? config.aws?.webConsole ?? true),
      'oidc',
      'Cognito gives tokens at the user pool’s domain, which the web console may call only if origins has it.',
    ),
  ];
}

function inNetwork(config: Config, props: Props): FieldError[] {
  const { vpc } = config.aws ?? {};
  const [apiEndpoint, allowFrom] = [props.apiEndpoint ?? vpc?.apiEndpoint, props.allowFrom ?? vpc?.allowFrom];
  if (!isPrivate(config, props))
    return Object.entries({ apiEndpoint, allowFrom }).flatMap(([setting, value]) =>
      refuseIf(
        value,
        `aws.vpc.${setting}`,
        'This limits nothing without aws.private, and the API would be public.',
      ),
    );
  return [
    ...refuseIf(
      !hasVpc(config, props),
      'aws.private',
      'A private installation needs aws.vpc: the network that it is in.',
    ),
    ...refuseIf(
      allowFrom && !makesWayIn(config, props),
      'aws.vpc.allowFrom',
      'This is for the endpoint that the stack makes. Your own endpoint’s security group decides who may call it.',
    ),
  ];
}

function makesWayIn({ aws }: Config, props: Props): boolean {
  const wanted = props.vpcEndpoints ?? aws?.vpc?.endpoints ?? true;
  const isWanted = Array.isArray(wanted) ? wanted.includes('execute-api') : wanted;
  return isWanted && !(props.apiEndpoint ?? aws?.vpc?.apiEndpoint);
}

function inDomain(config: Config, props: Props, region: string | undefined): FieldError[] {
  const { consoleDomain, vpc } = config.aws ?? {};
  if (!consoleDomain || props.consoleDomain) return [];
  const [path, certificateRegion] = [
    'aws.consoleDomain.certificate',
    consoleDomain.certificate.split(':')[3],
  ];
  if (!isPrivate(config, props))
    return refuseIf(
      certificateRegion !== 'us-east-1',
      path,
      'Must be in us-east-1, the only region that CloudFront takes one from.',
    );
  return [
    ...refuseIf(
      region && certificateRegion !== region,
      path,
      `For a private installation it must be in the stack’s region, ${region ?? ''}.`,
    ),
    ...refuseIf(
      !makesWayIn(config, props) && !(props.apiEndpoint ?? vpc?.apiEndpoint),
      'aws.consoleDomain',
      'A private name is tied to one VPC endpoint. Name yours in aws.vpc.apiEndpoint.',
    ),
  ];
}
