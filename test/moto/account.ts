// An AWS account on moto, with the synthesized stack deployed to it.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import aws4 from 'aws4';
import { cdkEnvironment } from '../support/stack/cdk-environment.js';

const PATIENCE_MS = 45_000;
const run = promisify(execFile);
const tool = (name) => path.join(process.env.TENURE_MOTO_BIN, name);

const targetPrefixes = {
  states: 'AWSStepFunctions',
  events: 'AWSEvents',
  logs: 'Logs_20140328',
  secretsmanager: 'secretsmanager',
  dynamodb: 'DynamoDB_20120810',
};

export class Account {
  /** The lines that the functions have logged. */
  log = [];
  server;
  address;
  resources;

  constructor(private folder) {}

  /** Without the caller's profile, proxy or Python packages. */
  get environment() {
    return {
      HOME: this.folder,
      PYTHONDONTWRITEBYTECODE: '1',
      PYTHONWARNINGS: 'ignore',
      AWS_ACCESS_KEY_ID: 'dummy',
      AWS_SECRET_ACCESS_KEY: 'dummy',
      AWS_DEFAULT_REGION: 'us-east-1',
      AWS_EC2_METADATA_DISABLED: 'true',
    };
  }

  async start() {
    this.server = spawn(tool('python'), ['test/moto/server.py', tool('node'), this.folder], {
      env: this.environment,
      stdio: ['pipe', 'pipe', 'pipe'],
    });
    const keep = (line) => this.log.push(line);
    createInterface({ input: this.server.stderr }).on('line', keep);
    const output = createInterface({ input: this.server.stdout });
    const [first] = await Promise.race([once(output, 'line'), once(this.server, 'close')]);
    if (typeof first !== 'string') throw new Error(`moto did not start:\n${this.log.join('\n')}`);
    this.address = first;
    output.on('line', keep);
  }

  async stop() {
    if (this.server.exitCode !== null || this.server.signalCode) return;
    this.server.stdin.end();
    await once(this.server, 'exit');
  }

  async deploy(configFile) {
    const assembly = path.join(this.folder, 'cdk.out');
    await run(process.execPath, ['dist/cdk-app.js'], { env: cdkEnvironment(configFile, assembly) });
    const { stdout } = await run(tool('python'), ['test/moto/deploy.py', this.address, assembly], {
      env: this.environment,
    }).catch((cause) => {
      throw new Error(`moto did not create the stack:\n${this.log.slice(-20).join('\n')}`, { cause });
    });
    this.resources = JSON.parse(stdout);
  }

  /** Answers with its ARN. */
  async addFunction(name, source) {
    const adding = run(tool('python'), ['test/moto/add_function.py', this.address, name, 'nodejs24.x'], {
      env: this.environment,
    });
    adding.child.stdin.end(source);
    return (await adding).stdout.trim();
  }

  /** The one that every account starts with, as `aws.vpc` names it. */
  async defaultVpc() {
    const response = await fetch(
      this.address,
      this.signed('ec2', '/', 'Action=DescribeSubnets&Version=2016-11-15', {
        'content-type': 'application/x-www-form-urlencoded',
      }),
    );
    const described = await response.text();
    return {
      id: /vpc-\w+/.exec(described)[0],
      subnets: [...new Set(described.match(/subnet-[0-9a-f]+/g))].slice(0, 2),
    };
  }

  async until(look) {
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await setTimeout(250)) {
      const found = await look();
      if (found) return found;
    }
    throw new Error(`It never happened: ${look}\n${this.log.join('\n')}`);
  }

  /** The name or ARN of the resource whose logical id is this and a hash. */
  resource(name) {
    const pattern = new RegExp(`^Service${name}[0-9A-F]{8}$`);
    return Object.entries(this.resources).find(([id]) => pattern.test(id))[1];
  }

  call(service, action, input) {
    return this.post(service, '/', input, {
      'content-type': 'application/x-amz-json-1.0',
      'x-amz-target': `${targetPrefixes[service]}.${action}`,
    });
  }

  invoke(functionName, event) {
    const route = `/2015-03-31/functions/${encodeURIComponent(functionName)}/invocations`;
    return this.post('lambda', route, event, { 'content-type': 'application/json' });
  }

  /** moto tells the service and the region from the signature. */
  signed(service, route, body, headers) {
    const request = { method: 'POST', host: new URL(this.address).host, path: route, headers, body };
    return aws4.sign(
      { ...request, service, region: 'us-east-1' },
      { accessKeyId: 'dummy', secretAccessKey: 'dummy' },
    );
  }

  async post(service, route, input, headers) {
    const response = await fetch(
      this.address + route,
      this.signed(service, route, JSON.stringify(input), headers),
    );
    const text = await response.text();
    if (!response.ok || response.headers.has('x-amz-function-error'))
      throw new Error(`${service} answered ${response.status}: ${text}\n${this.log.join('\n')}`);
    return text ? JSON.parse(text) : undefined;
  }
}
