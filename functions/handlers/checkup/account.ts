// What `tenure doctor` finds out about the AWS account, from inside the API function.
import { GetAccountSettingsCommand } from '@aws-sdk/client-lambda';
import type { SESv2ClientConfig } from '@aws-sdk/client-sesv2';
import { awsServices, type AwsService } from '../../../model/aws.ts';
import type { InstallationFinding as Finding } from '../../../model/checkup.ts';
import type { Config } from '../../../model/config.ts';
import { sendsBySes, servicesCalledWith } from '../../../model/network.ts';
import { messageOf } from '../../../model/problem.ts';
import { axiosTransport } from '../../platforms/transport.ts';
import type { Host } from '../wiring.ts';

/** The checks run side by side, and none may use up the time in which the API has to answer. */
const PATIENCE_SECONDS = 5;
/** For the API, the tick, refreshes and notices, beside one step for each of the endpoints' slots. */
const OTHER_INVOCATIONS = 10;

const inTime = () => ({ abortSignal: AbortSignal.timeout(PATIENCE_SECONDS * 1000) });

export function checkAccount(host: Host, clientSettings: SESv2ClientConfig): Promise<Finding[]> {
  const { config, aws } = host;
  const concurrency = async () => {
    const { AccountLimit } = await aws.lambda.send(new GetAccountSettingsCommand(), inTime());
    return judgeConcurrency(config, AccountLimit?.UnreservedConcurrentExecutions ?? 0);
  };
  const email = async () => {
    // Loaded only here, so that it adds nothing to the API's cold start.
    const { GetAccountCommand, SESv2Client } = await import('@aws-sdk/client-sesv2');
    return judgeEmail(config, await new SESv2Client(clientSettings).send(new GetAccountCommand(), inTime()));
  };
  return Promise.all([
    checkNetwork(config, process.env),
    concurrency().catch(unread('lambda')),
    ...(sendsBySes(config) ? [email().catch(unread('ses'))] : []),
  ]);
}

const unread =
  (name: Finding['name']) =>
  (error: unknown): Finding => ({
    name,
    status: 'skipped',
    detail: `The account’s limits could not be read: ${messageOf(error)}`,
  });

/** Where the SDK would send a call. Any answer from there shows that the way is open. */
function addressOf(service: AwsService, env: NodeJS.ProcessEnv): string {
  const own = service === 'dynamodb' ? env.AWS_ENDPOINT_URL_DYNAMODB : undefined;
  return own ?? env.AWS_ENDPOINT_URL ?? `https://${service}.${env.AWS_REGION ?? ''}.amazonaws.com`;
}

export async function checkNetwork(config: Config, env: NodeJS.ProcessEnv): Promise<Finding> {
  const send = axiosTransport({ timeoutSeconds: PATIENCE_SECONDS });
  const services = servicesCalledWith(config);
  const silences = await Promise.all(
    services.map((service) =>
      send({ method: 'GET', url: addressOf(service, env), headers: {} }).then(
        () => [],
        (error: unknown) => `${awsServices[service]} (${messageOf(error)})`,
      ),
    ),
  );
  const [silent, subnets] = [silences.flat(), config.aws?.vpc?.subnets.join(', ')];
  if (silent.length === 0) {
    const detail = `The function reaches ${services.map((service) => awsServices[service]).join(', ')}.`;
    return { name: 'network', status: 'passed', detail };
  }
  return {
    name: 'network',
    status: 'failed',
    detail: `The function does not reach ${silent.join(', ')}.`,
    remedy: `Give ${subnets ? `each of ${subnets}` : 'its subnets'} a VPC endpoint for these, or a route to a NAT gateway, and let its security group out on port 443. A function has no internet access in a public subnet.`,
  };
}

export function judgeConcurrency({ endpoints }: Config, available: number): Finding {
  const needed = endpoints.reduce((sum, { concurrency }) => sum + concurrency, OTHER_INVOCATIONS);
  const detail = `The account may run ${available} functions at once, and Tenure may need ${needed}.`;
  if (available >= needed) return { name: 'lambda', status: 'passed', detail };
  const remedy =
    'In Service Quotas, raise Lambda’s "Concurrent executions", or lower the endpoints’ concurrency. Until then busy times throttle the API and the tick.';
  return { name: 'lambda', status: 'failed', detail, remedy };
}

interface SesAccount {
  SendingEnabled?: boolean;
  ProductionAccessEnabled?: boolean;
}

export function judgeEmail(
  { mail }: Config,
  { SendingEnabled, ProductionAccessEnabled }: SesAccount,
): Finding {
  const name = 'ses';
  if (!SendingEnabled) {
    const remedy = 'See why on the SES account dashboard, or send through mail.smtp.';
    return { name, status: 'failed', detail: 'SES has paused sending for this account.', remedy };
  }
  if (ProductionAccessEnabled) return { name, status: 'passed', detail: 'SES sends to any address.' };
  const detail = 'SES is in its sandbox, and sends only to verified addresses.';
  // With `mail`, each deployment's owner is written to, and those cannot all be verified.
  const remedy = 'Request production access for SES in this region, or owners will not get their warnings.';
  return mail ? { name, status: 'failed', detail, remedy } : { name, status: 'passed', detail };
}
