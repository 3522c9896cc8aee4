// A synthesized stack, with its references resolved as a deployment would resolve them.
import { readFileSync } from 'node:fs';

const pseudoParameters = {
  'AWS::Partition': 'aws',
  'AWS::Region': 'eu-west-1',
  'AWS::AccountId': '123456789012',
};

export const arn = (service, resource) => `arn:aws:${service}:eu-west-1:123456789012:${resource}`;

/** A resource's name is its logical id here. */
const arnsByType = {
  'AWS::DynamoDB::Table': (id) => arn('dynamodb', `table/${id}`),
  'AWS::Events::EventBus': (id) => arn('events', `event-bus/${id}`),
  'AWS::KMS::Key': (id) => arn('kms', `key/${id}`),
  'AWS::Lambda::Function': (id, { FunctionName = id }) => arn('lambda', `function:${FunctionName}`),
};

export function viewOf(synthesized) {
  function arnOf(id) {
    const { Type, Properties } = synthesized.template.Resources[id];
    return arnsByType[Type]?.(id, Properties) ?? `${id}.Arn`;
  }

  function resolve(value) {
    if (Array.isArray(value)) return value.map(resolve);
    if (typeof value !== 'object' || value === null) return value;
    if (value.Ref) return pseudoParameters[value.Ref] ?? value.Ref;
    if (value['Fn::Join']) return resolve(value['Fn::Join'][1]).join(value['Fn::Join'][0]);
    if (value['Fn::Sub']) return value['Fn::Sub'].replace(/\$\{(.*?)\}/g, (_, Ref) => resolve({ Ref }));
    if (value['Fn::GetAtt']) {
      const [id, attribute] = value['Fn::GetAtt'];
      return attribute === 'Arn' ? arnOf(id) : `${id}.${attribute}`;
    }
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, resolve(inner)]));
  }

  const resources = Object.entries(resolve(synthesized.template.Resources)).map(([id, resource]) => ({
    id,
    ...resource,
  }));

  const resourcesOf = (type) => resources.filter(({ Type }) => Type === `AWS::${type}`);

  /** What a role may do, as one action on one resource each. */
  function grantsOf(roleArn) {
    return (
      resourcesOf('IAM::Policy')
        .filter(({ Properties }) => Properties.Roles.map(arnOf).includes(roleArn))
        .flatMap(({ Properties }) => Properties.PolicyDocument.Statement)
        // That keeps a function's code from the network interfaces, and no call of ours is to those.
        .filter(
          ({ Effect, Action }) => Effect !== 'Deny' || !Action.every((action) => action.startsWith('ec2:')),
        )
        .flatMap(({ Effect, Action, Resource, Condition: condition, ...rest }) => {
          if (Effect !== 'Allow' || Object.keys(rest).length > 0)
            throw new Error(
              `The permission check understands only plain Allow statements, and ${roleArn} has another.`,
            );
          return [Action]
            .flat()
            .flatMap((action) => [Resource].flat().map((resource) => ({ action, resource, condition })));
        })
    );
  }

  /** Without the CDK's, which uploads the web console during a deploy. */
  const ownFunctions = resourcesOf('Lambda::Function').filter(
    ({ id }) => !id.startsWith('CustomCDKBucketDeployment'),
  );

  /** By the names that `tenure local` has for them. */
  const functions = Object.fromEntries(
    ownFunctions.map(({ id, Properties }) => [
      /^Service(\w+)Function/.exec(id)[1].toLowerCase(),
      { arn: arnOf(id), variables: Properties.Environment.Variables, grants: grantsOf(Properties.Role) },
    ]),
  );

  const stateMachines = resourcesOf('StepFunctions::StateMachine').map(({ Properties }) => ({
    name: Properties.StateMachineName,
    arn: arn('states', `stateMachine:${Properties.StateMachineName}`),
    definition: JSON.parse(Properties.DefinitionString),
    grants: grantsOf(Properties.RoleArn),
  }));

  const { nag, notes, template } = synthesized;
  return {
    nag,
    notes,
    outputs: resolve(template.Outputs),
    resources,
    resourcesOf,
    arnOf,
    grantsOf,
    ownFunctions,
    functions,
    stateMachines,
  };
}

/** Of the example. */
export const { nag, resources, resourcesOf, arnOf, grantsOf, ownFunctions, functions, stateMachines } =
  viewOf(JSON.parse(readFileSync(process.env.TENURE_TEST_STACK, 'utf8')));
