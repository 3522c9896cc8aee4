// Which of AWS's services the functions call, and so must be able to reach from a VPC.
import { awsServices, type AwsService } from './aws.ts';
import { type Config, credentialSources, hasChannels, senderOf } from './config.ts';

export const sendsBySes = (config: Config) => senderOf(config) !== undefined && !config.mail?.smtp;

export function servicesCalledWith(config: Config): AwsService[] {
  const sources = Object.values(credentialSources(config)).flat();
  const isCalled: Partial<Record<AwsService, boolean>> = {
    secretsmanager: sources.some(({ source }) => source.secret),
    sts: sources.some(({ source }) => source.federated),
    sqs: hasChannels(config),
    email: sendsBySes(config),
  };
  return (Object.keys(awsServices) as AwsService[]).filter((service) => isCalled[service] ?? true);
}
