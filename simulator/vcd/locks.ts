// Which tasks keep which others out.
import type { Entity, Named, VcdTask } from './entities.ts';
import { refuse } from './refusal.ts';
import type { Vcd } from './state.ts';

/** What must be free before a task can start on an entity. */
export function neededFor(vcd: Vcd, entity: Entity): Named[] {
  if (entity.kind === 'disk') return [entity];
  if (entity.kind === 'vapp') return [entity, ...entity.machines];
  return [entity, entity.vapp, ...(vcd.switches.siblingTasksOverlap ? [] : entity.vapp.machines)];
}

export function taskHolding(vcd: Vcd, target: Named): VcdTask | undefined {
  return [...vcd.unfinished].find(({ holds }) => holds.includes(target));
}

export function refuseIfBusy(vcd: Vcd, needed: Named[]): void {
  for (const target of needed) {
    const task = taskHolding(vcd, target);
    if (task) refuse(400, 'BUSY_ENTITY', busyMessage(vcd, target, task));
  }
}

function busyMessage(vcd: Vcd, { kind, uuid }: Named, task: VcdTask): string {
  const operation = task.operation.replace(/[A-Z]/g, '_$&').toUpperCase();
  const sentence = `The entity Ref: com.vmware.vcloud.entity.${kind}:${uuid} is busy completing an operation ${operation}.`;
  const tail = `${operation}(com.vmware.vcloud.entity.task:${task.uuid})`;
  const forms = {
    full: `${sentence} ${tail}`,
    'task-only': `Unable to perform this action. Contact your cloud administrator. ${tail}`,
    'no-task': sentence,
  };
  const form = vcd.switches.busyMessage;
  return form === 'in-turn' ? (Object.values(forms)[vcd.busyAnswers++ % 3] ?? sentence) : forms[form];
}
