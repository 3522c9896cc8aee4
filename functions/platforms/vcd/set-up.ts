// What is done to a new machine before its first start. Each step is written, and then read back by a second call.
import { Refusal } from '../../../model/problem.ts';
import type { MachineSpec } from '../../../model/spec.ts';
import type { Choice, PlannedCall } from '../../lifecycle/ports/adapter.ts';
import type { NeedOf } from '../../rules/goals/change.ts';
import { callFor } from '../ways.ts';
import type { Change } from './api.ts';
import { withPolicy } from './bodies.ts';
import type { EntityChange, PlatformRequest } from './call-kinds.ts';
import { idIn, pathOf } from './ids.ts';
import { policyIdOf } from './policies.ts';
import {
  extraConfigFor,
  hasExtraConfig,
  hasProperties,
  propertiesFor,
  withExtraConfig,
  withProperties,
} from './properties.ts';
import { Recipe } from './recipes.ts';
import type { Element } from './xml.ts';

interface Step {
  what: string;
  /** The section that it is about, if not the whole machine. */
  section?: string;
  isDone: (current: Element) => boolean;
  write: (current: Element) => Change;
  advice?: string;
}

export function stepsFor({ properties = [], cloudInit, placementPolicy }: Recipe): string[] {
  return [
    ...(placementPolicy ? ['placement'] : []),
    ...(properties.length > 0 || cloudInit === 'property' ? ['properties'] : []),
    ...(cloudInit === 'extra-config' ? ['cloud-init'] : []),
  ];
}

function stepCalled(name: string, path: string, spec: MachineSpec, recipe: Recipe): Step {
  const putting = (type: string) => ({ method: 'PUT' as const, path: `${path}/${type}/`, type });
  if (name === 'properties') {
    const values = propertiesFor(spec, recipe);
    return {
      what: 'guest properties',
      section: 'productSections',
      isDone: (list) => hasProperties(list, values),
      write: (list) => ({ ...putting('productSections'), body: withProperties(list, values) }),
    };
  }
  if (name === 'cloud-init') {
    const entries = extraConfigFor(spec);
    return {
      what: 'cloud-init data',
      section: 'virtualHardwareSection',
      isDone: (hardware) => hasExtraConfig(hardware, entries),
      write: (hardware) => ({
        ...putting('virtualHardwareSection'),
        body: withExtraConfig(hardware, entries),
      }),
      advice:
        'The account needs the right to set a machine’s extra configuration, unless the template has a user-data property.',
    };
  }
  const { placementPolicy: placement = '' } = recipe;
  return {
    what: 'placement policy',
    isDone: (vm) => policyIdOf(vm, 'Placement') === idIn('vdcComputePolicy', placement),
    write: (vm) => ({
      method: 'POST',
      path: `${path}/action/reconfigureVm`,
      type: 'vm',
      body: withPolicy(vm, { placement }),
    }),
  };
}

export function settingUp(change: NeedOf<'set-up'>, { results }: Choice): PlannedCall<PlatformRequest> {
  const { name, power, platformId: on } = change.machine;
  const { what, section, isDone, write, advice } = stepCalled(
    change.step,
    pathOf(on),
    change.spec,
    Recipe.parse(change.recipe),
  );
  const callTo = (verb: string, covers: string[], build: EntityChange['build']) =>
    callFor(
      change,
      verb,
      `${verb} the ${what} of ${name}`,
      { kind: 'change', on, section, build },
      { proof: 'task', covers, advice },
    );

  const writing = callTo('Set', [change.key], ({ current }) => {
    if (isDone(current)) return undefined;
    if (power !== 'on') return write(current);
    throw new Refusal(
      'wrong-state',
      `${name} was started without its ${what}. Remove it, or power it off and retry if its second start will do.`,
    );
  });
  if (!results.has(writing.key)) return writing;
  return callTo('Check', [change.key, change.proofKey], ({ current }) => {
    if (isDone(current)) return undefined;
    throw new Refusal(
      'platform-failed',
      `vCD does not show the ${what} of ${name}, though it reported success.`,
    );
  });
}
