// Turns a template into the resources that it declares, with its loops unrolled and its conditions decided.
import { asText, at, type Fields, fieldsAt, isFields, type Json, listAt, same, textAt } from '../json.ts';
import { invalidTemplate } from '../refusal.ts';
import { subscription } from '../seed.ts';
import { groupIn, typeIn } from '../state.ts';
import { truth } from './functions.ts';
import { checkedParameters } from './parameters.ts';
import { type Context, resourceIdIn, Scope } from './scope.ts';

const MOST_RESOURCES = 800;

export interface Declaration {
  id: string;
  /** What `dependsOn` may call it. */
  aliases: string[];
  dependsOn: string[];
  isWanted: boolean;
  source: Fields;
  loops: Context['loops'];
}

export interface Expansion {
  template: Fields;
  scope: Scope;
  declarations: Declaration[];
}

export function expand(deploymentId: string, template: Fields, parameters: Fields, outer?: Scope): Expansion {
  const missing = ['$schema', 'contentVersion', 'resources'].find((key) => at(template, key) === undefined);
  if (missing) throw invalidTemplate(`Required property '${missing}' not found in JSON.`);
  const scope = outer ?? new Scope(deploymentId, template, checkedParameters(template, parameters));
  if (!outer) scope.evaluateFields(fieldsAt(template, 'variables'), { loops: {} });

  const needsVersions = at(template, 'apiProfile') === undefined;
  const all = listAt(template, 'resources').flatMap((source) =>
    declare(scope, groupIn(deploymentId), source, needsVersions),
  );
  const declarations = all.filter(({ isWanted }) => isWanted);
  if (declarations.length > MOST_RESOURCES)
    throw invalidTemplate(`A template may have at most ${MOST_RESOURCES} resources.`);

  const loopNames = listAt(template, 'resources').map((source) => textAt(source, 'copy', 'name'));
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
  return { template, scope, declarations };
}

export function called(name: string, declarations: Declaration[]): Declaration[] {
  const wanted = name.toLowerCase();
  return declarations.filter(({ aliases }) => aliases.includes(wanted));
}

function declare(
  scope: Scope,
  group: string,
  source: Json,
  needsVersions: boolean,
  parent?: { type: string; name: string },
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
    : [{}];

  return rounds.flatMap((loops) => {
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

    const isWanted = truth(valueOf('condition', true));
    const aliases = [
      id,
      id.slice(id.lastIndexOf('/providers/') + '/providers/'.length),
      `${type}/${name}`,
      name,
      ownName,
      loopName,
    ];
    const dependsOn = isWanted ? [valueOf('dependsOn', [])].flat().map(asText) : [];
    const children = listAt(source, 'resources').flatMap((child) =>
      declare(scope, group, child, needsVersions, { type, name }),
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
  const keys = ['location', 'tags', 'sku', 'kind', 'zones', 'plan', 'properties'];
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
  return expand(id, fieldsAt(properties, 'template'), parameters, isInner ? undefined : scope);
}
