import { cpSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Duration, FileSystem, Validations } from 'aws-cdk-lib';
import { Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import {
  Architecture,
  Code,
  Function as LambdaFunction,
  type FunctionOptions,
  Runtime,
} from 'aws-cdk-lib/aws-lambda';
import type { RetentionDays } from 'aws-cdk-lib/aws-logs';
import { Construct } from 'constructs';
import type { Config } from '../model/config.ts';
import type { Environment } from '../model/environment.ts';
import { site } from './console-bucket.ts';
import { logGroup } from './log-group.ts';
import { memoryMbOf } from './memory.ts';
import type { Network } from './network.ts';
import { allowJoiningVpc } from './network-rights.ts';

const bundles = fileURLToPath(new URL('../dist/functions', import.meta.url));

export type Bundle = 'api' | 'admit' | 'step' | 'tick' | 'refresh' | 'notify';

export interface HandlerFunctionProps extends Pick<FunctionOptions, 'functionName' | 'deadLetterQueue'> {
  bundle: Bundle;
  retention: RetentionDays;
  description: string;
  timeout: Duration;
  config: Config;
  environment: Environment;
  network?: Network;
  /** It gets the web console's files. */
  servesConsole?: boolean;
}

/** One of Tenure's Lambda functions, with a role that can so far only write its own log. */
export class HandlerFunction extends Construct {
  readonly function: LambdaFunction;

  constructor(scope: Construct, id: string, given: HandlerFunctionProps) {
    super(scope, id);
    const { bundle, config, retention, environment, network, servesConsole, ...props } = given;
    const folder = FileSystem.mkdtemp('tenure-');
    cpSync(path.join(bundles, bundle), folder, { recursive: true });
    if (servesConsole) cpSync(site, path.join(folder, 'web'), { recursive: true });
    writeFileSync(path.join(folder, 'config.json'), JSON.stringify(config));

    const logs = logGroup(this, 'Logs', retention);
    const role = new Role(this, 'Role', { assumedBy: new ServicePrincipal('lambda.amazonaws.com') });
    logs.grantWrite(role);
    if (network) allowJoiningVpc(role);

    this.function = new LambdaFunction(this, 'Function', {
      ...props,
      ...network?.placement,
      environment: { ...environment, ...network?.environment },
      runtime: Runtime.NODEJS_24_X,
      architecture: Architecture.ARM_64,
      memorySize: memoryMbOf(bundle),
      code: Code.fromAsset(folder),
      handler: 'index.handler',
      logGroup: logs,
      role,
    });
    // The tick runs as soon as it exists, and would fail until it had its way to the table.
    this.function.node.addDependency(...(network?.endpoints ?? []));
    rmSync(folder, { recursive: true });
    Validations.of(this.function).acknowledge({
      id: 'AwsSolutions-L1',
      reason:
        'The runtime is the one that the bundles are built for and tested on. It is supported until April 2028.',
    });
  }
}
