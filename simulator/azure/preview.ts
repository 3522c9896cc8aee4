// What Azure can tell of a template without running it.
import { type Fields, fieldsAt, same } from './json.ts';
import { ArmError, refusalOf } from './refusal.ts';
import { preflight } from './resources.ts';
import { type Cloud, groupIn, isWithin, nameIn, parentOf } from './state.ts';
import { bodyOf, expandNested, type Expansion, isNested } from './template/expand.ts';
import { valueOfOutput } from './template/parameters.ts';
import { NotYetKnown } from './template/scope.ts';

export interface Preview {
  ids: string[];
  /** What is declared for each id, as far as that can be worked out beforehand. */
  bodies: Map<string, Fields>;
  /** Nested deployments whose parameters are known only at run time. */
  skipped: string[];
  /** Each nested deployment, in order, with the ids that it declares. */
  modules: { id: string; ids: string[] }[];
}

/** Refuses what the template's language or a provider would. */
export function preview(cloud: Cloud, expansion: Expansion): Preview {
  const found: Preview = { ids: [], bodies: new Map(), skipped: [], modules: [] };
  const tolerant = { onUnknown: () => undefined };
  for (const output of Object.values(fieldsAt(expansion.template, 'outputs')))
    valueOfOutput(expansion.scope, output ?? null, { loops: {}, ...tolerant });

  for (const declaration of expansion.declarations) {
    const { id } = declaration;
    if (isNested(declaration)) {
      try {
        const inner = preview(cloud, expandNested(expansion, declaration, {}));
        found.ids.push(...inner.ids);
        for (const [each, body] of inner.bodies) found.bodies.set(each, body);
        found.skipped.push(...inner.skipped);
        found.modules.push({ id, ids: inner.ids }, ...inner.modules);
      } catch (error) {
        if (!(error instanceof NotYetKnown)) throw error;
        found.skipped.push(id);
      }
      continue;
    }
    const body = bodyOf(expansion, declaration, tolerant);
    const refusal = refusalOf(() => preflight(cloud, id, body));
    if (refusal) {
      const inner = {
        code: 'PreflightValidationCheckFailed',
        message: 'Preflight validation failed.',
        details: [refusal.body],
      };
      const message =
        'The template deployment is not valid according to the validation procedure. See inner errors for details.';
      throw new ArmError(400, 'InvalidTemplateDeployment', message, [inner]);
    }
    found.ids.push(id);
    found.bodies.set(id, body);
  }
  return found;
}

/** It misses the disks that Azure makes by itself. */
export function whatIf(
  cloud: Cloud,
  deploymentId: string,
  { ids: all, bodies, skipped, modules }: Preview,
  format: string,
): Fields {
  const change = (id: string, changeType: string) => ({
    resourceId: cloud.spell(id),
    changeType,
    ...(!same(format, 'ResourceIdOnly') &&
      bodies.has(id) && { after: { ...bodies.get(id), id: cloud.spell(id) } }),
  });
  const unexpanded = modules.slice(cloud.switches.mostModulesExpanded);
  const ids = all.filter((id) => !unexpanded.some((each) => each.ids.includes(id)));
  const declared = ids
    .filter((id) => !cloud.switches.unforeseenResources.includes(nameIn(id)))
    .map((id) =>
      change(
        id,
        cloud.find(id) && !cloud.switches.forecastAsNew.includes(nameIn(id))
          ? same(format, 'ResourceIdOnly')
            ? 'Deploy'
            : 'Modify'
          : 'Create',
      ),
    );
  const ignored = cloud
    .all()
    .filter(
      ({ id }) =>
        isWithin(id, groupIn(deploymentId)) && !parentOf(id) && !ids.some((other) => same(other, id)),
    )
    .map(({ id }) => id)
    .concat(unexpanded.map(({ id }) => id))
    .map((id) => change(id, 'Ignore'));
  const diagnostics = skipped.map((target) => ({
    level: 'Warning',
    code: 'NestedDeploymentShortCircuited',
    message: `The nested deployment '${nameIn(target)}' was skipped, since its parameters could not be fully evaluated.`,
    target,
  }));
  return { status: 'Succeeded', properties: { changes: [...declared, ...ignored], diagnostics } };
}
