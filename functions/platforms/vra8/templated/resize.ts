// The inputs of Resize. On vSphere it takes numbers, and in a public cloud a flavor.
import type { Inputs } from '../../../../model/fields.ts';
import { Refusal } from '../../../../model/problem.ts';
import type { NeedOf } from '../../../rules/goals/change.ts';
import type { InputSchema } from '../../../rules/input-schema.ts';

export function resizeInputs(change: NeedOf<'resize'>, { properties = {} }: InputSchema): Inputs {
  const { machine, to } = change;
  if ('cpuCount' in properties || 'totalMemoryMB' in properties) return byNumbers(change);
  // No source has the name of the input that takes the flavor.
  const texts = Object.keys(properties).filter((name) => properties[name]?.type === 'string');
  const input = texts.length === 1 ? texts[0] : texts.find((name) => /^flavor$/i.test(name));
  if (input && to.name) return { [input]: to.name };
  const advice = input
    ? 'Give a named size, which is one of its flavors.'
    : 'Use run, with the inputs of its Resize.';
  throw new Refusal(
    'unsupported',
    `${machine.name} is in a cloud that takes no figures for CPUs or memory. ${advice}`,
  );
}

/** vSphere needs the CPUs to be a multiple of the cores in a socket. */
function byNumbers({ machine, to }: NeedOf<'resize'>) {
  const [cpuCount, totalMemoryMB] = [to.cpus ?? machine.cpus, to.memoryMb ?? machine.memoryMb];
  const coresFit = !cpuCount || cpuCount % Number(machine.adapterState?.coreCount ?? 1) === 0;
  return {
    ...(cpuCount && { cpuCount }),
    ...(totalMemoryMB && { totalMemoryMB }),
    ...(!coresFit && { coreCount: 1 }),
  };
}
