// Turns a template into the resources that it declares, with its loops unrolled and its conditions decided.
import { asText, at, type Fields, fieldsAt, isFields, type Json, listAt, same, textAt } from '../json.ts';
import { invalidTemplate } from '../refusal.ts';
import { subscription } from '../seed.ts';
import { groupIn, typeIn } from '../state.ts';
import { truth } from './functions.ts';
import { checkedParameters } from './parameters.ts';
import { type Context, Scope } from './scope.ts';
import { resourceIdIn, type Surroundings } from './surroundings.ts';

const MOST_RESOURCES = 800;

export interface Declaration {
  id: string;
  /** What `dependsOn` may call it. */
  aliases: string[];
  dependsOn: string[];
  /** False if its condition is, or if it only names a resource that exists. */
  isWanted: boolean;
  source: Fields;
  loops: Context['loops'];
}

export interface Expansion {
  template: Fields;
  scope: Scope;
  declarations: Declaration[];
  /** Those that are not deployed, which `reference()` can still name. */
  passedOver: Declaration[];
}

export function expand(
  surroundings: Surroundings,
  template: Fields,
  parameters: Fields,
  outer?: Scope,
): Expansion {
  const missing = ['$schema', 'contentVersion', 'resources'].find((key) => at(template, key) === undefined);
  if (missing) throw invalidTemplate(`Required property '${missing}' not found in JSON.`);
  const scope = outer ?? new Scope(surroundings, template, checkedParameters(template, parameters));
  if (!outer) scope.evaluateFields(fieldsAt(template, 'variables'), { loops: {} });

  const needsVersions = at(template, 'apiProfile') === undefined;
  const sources = sourcesIn(template);
  const all = sources.flatMap(([symbol, source]) =>
    declare(scope, groupIn(surroundings.deploymentId), source, needsVersions, symbol),
  );
  const declarations = all.filter(({ isWanted }) => isWanted);
  if (declarations.length > MOST_RESOURCES)
    throw invalidTemplate(`A template may have at most ${MOST_RESOURCES} resources.`);

  const loopNames = sources.flatMap(([symbol, source]) => [symbol, textAt(source, 'copy', 'name')]);
  for (const declaration of declarations) {
    const { id, dependsOn } = declaration;
    if (declarations.find((other) => same(other.id, id)) !== declaration)
      throw invalidTemplate(`The resource '${id}' is defined multiple times in a template.`);
    const unknown = dependsOn.find(
      (name) => called(name, all).length === 0 && !loopNames.some((loop) => same(loop, name)),
    );
    if (unknown) throw invalidTemplate(`The resource '${unknown}' is not defined in the template.`);
  }
  checkNoCycle(declarations);
  return { template, scope, declarations, passedOver: all.filter(({ isWanted }) => !isWanted) };
}

/** With `languageVersion` 2.0 each resource has a symbolic name, and only then. */
function sourcesIn(template: Fields): [symbol: string, source: Json][] {
  const resources = at(template, 'resources');
  if (isFields(resources) !== (at(template, 'languageVersion') !== undefined) && !isEmpty(resources))
    throw invalidTemplate(
      'The resources must be an object with languageVersion 2.0, and an array without it.',
    );
  return isFields(resources)
    ? Object.entries(resources).map(([symbol, source = null]) => [symbol, source])
    : listAt(resources).map((source) => ['', source]);
}

const isEmpty = (value: Json | undefined) => Object.keys(value ?? {}).length === 0;

export function called(name: string, declarations: Declaration[]): Declaration[] {
  const wanted = name.toLowerCase();
  return declarations.filter(({ aliases }) => aliases.includes(wanted));
}

function declare(
  scope: Scope,
  group: string,
  source: Json,
  needsVersions: boolean,
  symbol: string,
  parent?: { type: string; name: string; loops: Context['loops'] },
): Declaration[] {
  if (!isFields(source)) throw invalidTemplate('A resource must be an object.');
  const missing = ['type', 'name', ...(needsVersions ? ['apiVersion'] : [])].find(
    (key) => at(source, key) === undefined,
  );
  if (missing) throw invalidTemplate(`Required property '${missing}' not found in a resource.`);
  const loop = at(source, 'copy');
  const loopName = textAt(loop, 'name').toLowerCase();
  const rounds = loop
    ? scope.indexesOf(loop, { loops: {} }).map((index) => ({ '': index, [loopName]: index }))
    : [parent?.loops ?? {}];

  return rounds.flatMap((loops, round) => {
    const valueOf = (key: string, otherwise: Json = '') =>
      scope.evaluate(at(source, key) ?? otherwise, { loops });
    const [ownType, ownName] = [asText(valueOf('type')), asText(valueOf('name'))];
    const { type, name } =
      parent && !ownType.includes('.')
        ? { type: `${parent.type}/${ownType}`, name: `${parent.name}/${ownName}` }
        : { type: ownType, name: ownName };
    const [otherGroup, extended] = [asText(valueOf('resourceGroup')), asText(valueOf('scope'))];
    let home = otherGroup ? `${subscription}/resourceGroups/${otherGroup}` : group;
    if (extended) home = extended.startsWith('/') ? extended : `${home}/providers/${extended}`;
    const id = resourceIdIn(home, type, name.split('/'));

    const isWanted = truth(valueOf('condition', true)) && at(source, 'existing') !== true;
    const aliases = [
      id,
      id.slice(id.lastIndexOf('/providers/') + '/providers/'.length),
      `${type}/${name}`,
      name,
      ownName,
      loopName,
      symbol,
      `${symbol}[${round}]`,
    ];
    const dependsOn = isWanted ? [valueOf('dependsOn', [])].flat().map(asText) : [];
    const children = listAt(source, 'resources').flatMap((child) =>
      declare(scope, group, child, needsVersions, '', { type, name, loops }),
    );
    return [
      { id, aliases: aliases.map((alias) => alias.toLowerCase()), dependsOn, isWanted, source, loops },
      ...children,
    ];
  });
}

function checkNoCycle(declarations: Declaration[]): void {
  for (let waiting = declarations; waiting[0];) {
    const blocked = waiting.filter(({ dependsOn }) =>
      dependsOn.some((name) => called(name, waiting).length > 0),
    );
    if (blocked.length === waiting.length)
      throw invalidTemplate(`Circular dependency detected on resource: '${waiting[0].id}'.`);
    waiting = blocked;
  }
}

export function isNested({ id }: Declaration): boolean {
  return same(typeIn(id), 'Microsoft.Resources/deployments');
}

/** What is sent to the resource's provider. */
export function bodyOf(
  { scope }: Expansion,
  { source, loops }: Declaration,
  context: Omit<Context, 'loops'>,
): Fields {
  const keys = ['location', 'tags', 'sku', 'kind', 'zones', 'plan', 'identity', 'properties'];
  return scope.evaluateFields(Object.fromEntries(keys.map((key) => [key, at(source, key)])), {
    ...context,
    loops,
  });
}

/** A nested template is evaluated in its parent's scope, unless it asks for its own. */
export function expandNested(
  { scope }: Expansion,
  { id, source, loops }: Declaration,
  context: Omit<Context, 'loops'>,
): Expansion {
  const properties = fieldsAt(source, 'properties');
  if (!at(properties, 'template'))
    throw invalidTemplate('The simulator fetches nothing, so a nested template must be inline.');
  const isInner = same(textAt(properties, 'expressionEvaluationOptions', 'scope'), 'inner');
  const parameters = scope.evaluateFields(fieldsAt(properties, 'parameters'), { ...context, loops });
  const surroundings = { ...scope.surroundings, deploymentId: id };
  return expand(surroundings, fieldsAt(properties, 'template'), parameters, isInner ? undefined : scope);
}
