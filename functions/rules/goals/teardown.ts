import { resourcesIn } from '../../../model/observation.ts';
import type { Stage } from '../../../model/workflow.ts';
import { type Change, deletionOf } from '../change.ts';
import type { Situation } from './situation.ts';

export function teardownChanges(stage: Stage, { latest }: Situation): Change[] {
  switch (stage) {
    case 'Stop':
      return latest.machines.map((machine) => ({
        kind: 'stop-to-delete',
        key: `stop ${machine.platformId}`,
        machine,
      }));
    case 'Delete machines':
      return resourcesIn(latest)
        .filter(({ kind }) => kind === 'machine')
        .map(deletionOf);
    case 'Delete the rest':
    case 'Confirm absence':
      return resourcesIn(latest).map(deletionOf);
    default:
      return [];
  }
}
